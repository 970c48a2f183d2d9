package runner

// WithoutLibrary has the root run everything detached, as it does on Windows.
func (r *Root) WithoutLibrary() { r.library = nil }

// Identify asks the engine for its version again.
var Identify = (*Root).identify
