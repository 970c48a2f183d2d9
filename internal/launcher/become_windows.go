package launcher

import "errors"

// become cannot work on Windows, so package runner starts no launcher there.
func become(_, _, _ string) error { return errors.ErrUnsupported }
