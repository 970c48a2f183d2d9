//go:build !linux

package observer

import "net/http"

// Only Linux shows which process owns a connection. On other systems, an observer's requests are treated like all
// others.
func comesFrom(*http.Request, []int) bool { return false }
