package backend

import (
	"errors"
	"fmt"
	"io/fs"
	nethttp "net/http"

	"tfrepair/internal/service/httpapi"
)

// ErrLogin means that tfrepair cannot log in as the engine would. It then tries no other identity.
const ErrLogin = httpapi.ErrLogin

func (c Config) service() httpapi.Settings {
	return httpapi.Settings{
		Block: c.Settings, Dir: c.Dir, Getenv: c.Getenv, Environ: c.Environ, OpenTofu: c.Engine.OpenTofu,
		Transport: c.Transport,
	}
}

// denial turns a missing permission into a DeniedError, and returns any other error unchanged.
func denial(err error) error {
	if refused, ok := errors.AsType[*httpapi.StatusError](err); ok && refused.Status == nethttp.StatusForbidden &&
		refused.Needs != "" {
		return &DeniedError{Permission: refused.Needs, Cause: err}
	}
	return err
}

func noVersion(id string) error {
	return fmt.Errorf("%q is not a version of this state: %w", id, fs.ErrNotExist)
}

// unreadVersion is denial for the read of one version.
func unreadVersion(id string, err error) error {
	if httpapi.HasStatus(err, nethttp.StatusNotFound) {
		return noVersion(id)
	}
	return denial(err)
}
