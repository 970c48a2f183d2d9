package terragrunt

import (
	"encoding/binary"
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// process returns a process's arguments and its parent.
func process(pid int) (args []string, parent int, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return nil, 0, err
	}
	// The count, the executable's path, padding, and then the arguments.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil, 0, errors.Join(errors.ErrUnsupported, err)
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	args = strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return args[:min(len(args), int(binary.NativeEndian.Uint32(raw)))], int(info.Eproc.Ppid), nil
}
