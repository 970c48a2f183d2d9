package lab

import (
	"net/http/httptest"
	"strconv"

	"tfrepair/internal/lab/fakegitlab"
)

// StartGitLab starts this project's stand-in for GitLab, and returns the backend that uses it. It needs no tools.
func StartGitLab(t T) Option {
	server := httptest.NewServer(fakegitlab.Handler())
	t.Cleanup(server.Close)
	address := server.URL + fakegitlab.Path
	return backend("http", "address = "+strconv.Quote(address),
		"lock_address = "+strconv.Quote(address+"/lock"), `lock_method = "POST"`,
		"unlock_address = "+strconv.Quote(address+"/lock"), `unlock_method = "DELETE"`,
		"username = "+strconv.Quote(fakegitlab.Username), "password = "+strconv.Quote(fakegitlab.Token))
}
