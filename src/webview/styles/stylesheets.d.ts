/** The build gathers imported stylesheets into `report.css`. */
declare module '*.css';
