package lab

import (
	"tfrepair/internal/lab/fakegrafana"
	"tfrepair/internal/lab/fakekvs"
)

// The AWS credentials of a stack that is given a [KVS] or a [Moto].
const (
	AccessKey = "lab-access-key"
	SecretKey = "lab-secret-key"
)

// KVS is the stand-in for CloudFront KeyValueStore. As an [Option] it becomes a stack's AWS endpoint, and sets the
// variable "endpoint".
type KVS struct{ *fakekvs.Server }

// StartKVS starts a stand-in for this test alone. It needs no tools.
func StartKVS(t T) *KVS {
	server := fakekvs.Start()
	t.Cleanup(server.Close)
	return &KVS{server}
}

func (k *KVS) apply(s *Stack) {
	wireAWS(s, k.URL)
	s.Setenv("TF_VAR_endpoint", k.URL)
}

func wireAWS(s *Stack, url string) {
	s.Setenv("AWS_ACCESS_KEY_ID", AccessKey)
	s.Setenv("AWS_SECRET_ACCESS_KEY", SecretKey)
	s.Setenv("AWS_REGION", "us-east-1")
	s.Setenv("AWS_ENDPOINT_URL", url)
	// Some clients put the account ID in front of the endpoint's host. Naming the
	// server as their proxy delivers those requests without a DNS look-up.
	s.Setenv("HTTP_PROXY", url)
}

// Grafana is the stand-in for Grafana and Grafana Cloud. As an [Option] it sets
// the variable "grafana_url".
type Grafana struct{ *fakegrafana.Server }

// StartGrafana starts a stand-in for this test alone. It needs no tools.
func StartGrafana(t T) *Grafana {
	server := fakegrafana.Start()
	t.Cleanup(server.Close)
	return &Grafana{server}
}

func (g *Grafana) apply(s *Stack) {
	s.Setenv("TF_VAR_grafana_url", g.URL)
	s.Setenv("GRAFANA_RETRIES", "0") // the provider would wait some 15 s on each 401
}
