//go:build !linux && !darwin

package terragrunt

import "errors"

func process(int) (args []string, parent int, err error) { return nil, 0, errors.ErrUnsupported }
