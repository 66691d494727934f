#!/bin/sh
export NODE_OPTIONS="${NODE_OPTIONS:---require ./setup.js}"
node member.js "$1"
