/** The bundled worker script. The build fills it in. */
declare const WORKER_SOURCE: string;
/** The bundled style sheet. The build fills it in. */
declare const STYLES: string;
