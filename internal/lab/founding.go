package lab

import (
	"time"

	"tfrepair/internal/lab/fakekvs"
)

// The cases of the three failures that tfrepair was written for.
const (
	HalfMadeMountCase  = "vault/jwt-half-created"
	DescribeDeniedCase = "kvs/describe-denied"
	StaleETagCase      = "kvs/stale-store-etag"
	ExpiredTokenCase   = "token/grafana-cloud-expired"
)

// What is at fault in them.
const (
	JWTMount     = "vault_jwt_auth_backend.backend"
	JWTMountPath = "auth/k8s/backend-1"
	Store        = "aws_cloudfront_key_value_store.edge"
	StoreName    = "edge"
	StoreComment = "new" // as configured in StaleETagCase
	CloudToken   = "grafana_cloud_stack_service_account_token.terraform"
)

// TaintMount fails an apply after Vault has mounted the JWT auth method and before
// it has a config, which leaves a tainted entry in the state. It serves each of the
// vault/jwt cases.
func TaintMount(s *Stack, v *Vault) {
	s.t.Helper()
	s.ApplyFails("error checking jwks URL", "-target="+JWTMount, "-var=jwks_url="+v.BadJWKS())
}

// HalfMakeMount goes on from TaintMount as users do: the next apply drops the entry
// from the state and fails on the mount that it left behind.
func HalfMakeMount(s *Stack, v *Vault) {
	s.t.Helper()
	TaintMount(s, v)
	s.ApplyFails("path is already in use", "-target="+JWTMount)
}

// DenyDescribe applies the store but not its key, and then takes away the
// permission to read the data plane's etag.
func DenyDescribe(s *Stack, k *KVS) {
	s.t.Helper()
	s.Apply("-target=" + Store)
	k.Deny(fakekvs.Data + "DescribeKeyValueStore")
	k.ClearCalls()
}

// StaleETag applies the store and then has someone else save it with this comment.
// The etag in the state is stale even if the comment is the one it had.
func StaleETag(s *Stack, k *KVS, comment string) {
	s.t.Helper()
	s.Apply("-target=" + Store)
	k.SetComment(StoreName, comment)
	k.ClearCalls()
}

// ExpireTokens applies the stack two hours ago by Grafana's clock, so that its
// one-hour tokens have expired. It serves each of the token/grafana cases.
func ExpireTokens(s *Stack, g *Grafana, applyArgs ...string) {
	s.t.Helper()
	g.ShiftClock(-2 * time.Hour)
	s.Apply(applyArgs...)
	g.ShiftClock(0)
	g.ClearCalls()
}
