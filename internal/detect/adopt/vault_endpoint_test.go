package adopt

import (
	"testing"

	"tfrepair/internal/attr"
)

func TestAnEndpointAgreesAsFarAsItIsRead(t *testing.T) {
	const user = `{"token_ttl": 0, "policies": ["a"]}`
	for _, tt := range []struct {
		request, response string
		want              bool
	}{
		{`{"password": "p", "policies": ["a"]}`, user, true},
		{`{"password": "p", "policies": ["b"]}`, user, false},
		{`{"password": "p"}`, user, true},
		{`{"password": "p"}`, `{"password": "other"}`, false},
		{`{"policies": "b, a"}`, `{"policies": ["a", "b"]}`, true},
		{`{"policies": "a,c"}`, `{"policies": ["a", "b"]}`, false},
		{`{"ttl": "1h"}`, `{"ttl": 3600}`, true},
		{`{"ttl": "2h"}`, `{"ttl": 3600}`, false},
		{`{"password": "1h"}`, `{"password": "3600"}`, false},
		{`{"cidrs": ["10.0.0.1/32"]}`, `{"cidrs": ["10.0.0.1"]}`, true},
		{`{"cidrs": ["10.0.0.1/8"]}`, `{"cidrs": ["10.0.0.1"]}`, false},
		{`{"colour": "red"}`, user, false},
	} {
		d := attr.Difference{Before: attr.String(tt.response), After: attr.String(tt.request)}
		if got := agreesAsFarAsRead(d); got != tt.want {
			t.Errorf("%s with the response %s: got %t", tt.request, tt.response, got)
		}
	}
}
