package fakegrafana_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/lab/fakegrafana"
)

func TestHowTokensDie(t *testing.T) {
	for want, kill := range map[string]func(*fakegrafana.Server){
		"folder not found": func(*fakegrafana.Server) {},
		"Expired API key":  func(s *fakegrafana.Server) { s.ShiftClock(time.Hour) },
		"api-key.expired":  func(s *fakegrafana.Server) { s.Expire("ci") },
		"Revoked API key":  func(s *fakegrafana.Server) { s.Revoke("ci") },
		"Invalid API key":  func(s *fakegrafana.Server) { s.DeleteToken("ci") },
		"api-key.invalid":  func(s *fakegrafana.Server) { s.DeleteAccount("robot") },
	} {
		t.Run(want, func(t *testing.T) {
			server := fakegrafana.Start()
			defer server.Close()
			call := func(token, method, path, body, want string) {
				t.Helper()
				request, _ := http.NewRequestWithContext(t.Context(), method, server.URL+path, strings.NewReader(body))
				request.Header.Set("Authorization", "Bearer "+token)
				response, err := http.DefaultClient.Do(request)
				if err != nil {
					t.Fatal(err)
				}
				defer response.Body.Close()
				if got, _ := io.ReadAll(response.Body); !strings.Contains(string(got), want) {
					t.Errorf("%s %s gave %s, want %s", method, path, got, want)
				}
			}
			const accounts = "/api/instances/demo/api/serviceaccounts"
			call(fakegrafana.CloudToken, "POST", accounts, `{"name": "robot"}`, `"id":2`)
			call(fakegrafana.CloudToken, "POST", accounts+"/2/tokens", `{"name": "ci", "secondsToLive": 3600}`, `"key"`)
			call(fakegrafana.CloudToken, "POST", accounts+"/2/tokens", `{"name": "ci"}`, "already exists")
			key := server.Tokens()["ci"].Key
			kill(server)
			call(key, "GET", "/api/folders/none", "", want)
		})
	}
}
