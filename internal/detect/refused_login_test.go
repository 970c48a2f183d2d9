package detect_test

import (
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfdiags"
)

func TestRefusesLogin(t *testing.T) {
	for text, want := range map[string]bool{
		`[POST /folders][401] createFolderUnauthorized {"message":"x"}`: true,
		"Unauthorized": true,
		"googleapi: Error 401: the request was not accepted":          true,
		"StatusCode: 403, api error ExpiredToken: it is too old":      true,
		"Code: 403. Errors: * permission denied * invalid token":      true,
		"Code: 403. Errors: * permission denied":                      false,
		"StatusCode: 403, api error UnauthorizedOperation: no policy": false,
		"creating a listener: invalid certificate":                    false,
		"local-exec provisioner error: curl: HTTP 401":                false,
		"could not download chart: 401 Unauthorized":                  false,
		"dial tcp 127.0.0.1:401: connection refused":                  false,
	} {
		if detect.RefusesLogin(tfdiags.Diagnostic{Summary: text}) != want {
			t.Errorf("%s: not %v", text, want)
		}
	}
}
