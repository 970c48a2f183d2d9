package adopt

import "testing"

// The fingerprints were made with openssl and ssh-keygen.
func TestAKeyPairIsProvedByItsFingerprint(t *testing.T) {
	const (
		rsaKey = "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAAAgQDkEhz3YsQnJsXB3ZPGyeijzXgFl0Irlyr9YiVrw5cjwkl5uvFUBO" +
			"Dw+mhfxwfZd/XZkTGTOoNYcIEZ/Jft9D5rWSdyV7wVM2iZ7ZMxxSvYfhcwrk9dm2rQC8hU6LKObfgbAztUpDwEiBB3" +
			"L/BRcDL2v4ChU0P9yz6RRYO/GdntzQ=="
		edKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAd7Hmq/QxY2Y4lu0pQvVTlIC1msrjR0qQu84j/MsHo1"
	)
	fingerprints := map[string]string{
		rsaKey: "ea:69:3a:f3:98:69:3a:37:98:37:68:9f:d0:62:ce:a7",
		edKey:  "33X1EgObOZDqlxn3Y+Ize7lyTbEEc48eLH6VipgElto=",
	}
	for _, key := range []string{rsaKey, edKey, "", "not a key"} {
		for owner, fingerprint := range fingerprints {
			if got := hasFingerprint(key, fingerprint); got != (key == owner) {
				t.Errorf("%q and %s: got %t", key, fingerprint, got)
			}
		}
	}
}
