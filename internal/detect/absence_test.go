package detect

import "testing"

func TestSaysAbsent(t *testing.T) {
	for text, want := range map[string]bool{
		"no matching EC2 VPC found": true,
		"Your query returned no results. Please change your search criteria.": true,
		"reading SSM Parameter (it): couldn't find resource":                  true,
		`no secret found at "it"`:                                             true,
		`Resource Group "it" was not found`:                                   true,
		"googleapi: Error 404: The resource 'it' was not found, notFound":     true,
		"open it: no such file or directory":                                  true,
		"Unable to find remote state: No stored state was found":              true,

		"multiple EC2 VPCs matched":                                           false,
		"dial tcp: lookup vault.example: no such host":                        false,
		"No valid credential sources found":                                   false,
		"StatusCode: 403, api error AccessDenied: not found":                  false,
		"Code: 400. Errors: * invalid token: not found":                       false,
		"Unexpected response code: 500 (ACL not found)":                       false,
		"status code 503: upstream not found":                                 false,
		"no vault token found":                                                false,
		`exec: "aws": executable file not found in $PATH`:                     false,
		"failed to get shared config profile, it: does not exist":             false,
		"Error 404: it was not found, or permission denied on this resource.": false,
	} {
		if got := SaysAbsent(text); got != want {
			t.Errorf("SaysAbsent(%q) = %t", text, got)
		}
	}
}
