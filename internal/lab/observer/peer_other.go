//go:build !linux

package observer

import "net/http"

// Only Linux says which process holds a connection. Elsewhere an observer's requests count like any other.
func comesFrom(*http.Request, []int) bool { return false }
