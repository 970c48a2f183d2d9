package observer

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// comesFrom reports whether a process in one of the groups holds the client's end of the connection.
func comesFrom(r *http.Request, groups []int) bool {
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	server, isTCP := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if err != nil || !isTCP {
		return false
	}
	held := sockets(groups)
	if len(held) == 0 {
		return false
	}
	// The kernel may skip a line if the table changes while it is read.
	for range 3 {
		if inode := socketBetween(int(client.Port()), server.Port); inode != "" {
			return held[inode]
		}
	}
	return false
}

// sockets returns the inodes of the sockets that the groups' processes have open.
func sockets(groups []int) map[string]bool {
	inodes := map[string]bool{}
	processes, _ := os.ReadDir("/proc") // processes come and go, so no error here is a failure
	for _, process := range processes {
		pid, err := strconv.Atoi(process.Name())
		if err != nil {
			continue
		}
		if group, err := syscall.Getpgid(pid); err != nil || !slices.Contains(groups, group) {
			continue
		}
		dir := filepath.Join("/proc", process.Name(), "fd")
		descriptors, _ := os.ReadDir(dir)
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(filepath.Join(dir, descriptor.Name()))
			if inode, isSocket := strings.CutPrefix(target, "socket:["); isSocket {
				inodes[strings.TrimSuffix(inode, "]")] = true
			}
		}
	}
	return inodes
}

// socketBetween returns the inode of the socket that connects two ports, or "".
func socketBetween(local, remote int) string {
	const localColumn, remoteColumn, inodeColumn = 1, 2, 9
	from, to := fmt.Sprintf(":%04X", local), fmt.Sprintf(":%04X", remote)
	table, _ := os.ReadFile("/proc/net/tcp")
	for line := range strings.Lines(string(table)) {
		columns := strings.Fields(line)
		if len(columns) > inodeColumn && columns[inodeColumn] != "0" &&
			strings.HasSuffix(columns[localColumn], from) && strings.HasSuffix(columns[remoteColumn], to) {
			return columns[inodeColumn]
		}
	}
	return ""
}
