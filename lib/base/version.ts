/** The package's version. A test keeps it equal to both manifests'. */
export const VERSION = "0.1.0";
