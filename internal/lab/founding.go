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

// The objects that are broken in those cases.
const (
	JWTMount     = "vault_jwt_auth_backend.backend"
	JWTMountPath = "auth/k8s/backend-1"
	Store        = "aws_cloudfront_key_value_store.edge"
	StoreName    = "edge"
	StoreComment = "new" // as configured in StaleETagCase
	CloudToken   = "grafana_cloud_stack_service_account_token.terraform"
)

// TaintMount fails an apply after Vault has mounted the JWT auth method and before the method has a config, which
// leaves a tainted entry in the state. It works with each of the vault/jwt cases.
func TaintMount(s *Stack, v *Vault) {
	s.t.Helper()
	s.ApplyFails("error checking jwks URL", "-target="+JWTMount, "-var=jwks_url="+v.BadJWKS())
}

// HalfMakeMount continues from TaintMount as users do: the next apply removes the entry from the state, and then fails
// because the mount still exists.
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

// StaleETag applies the store and then saves it with this comment, as another user would. The etag in the state is
// stale even if the comment has not changed.
func StaleETag(s *Stack, k *KVS, comment string) {
	s.t.Helper()
	s.Apply("-target=" + Store)
	k.SetComment(StoreName, comment)
	k.ClearCalls()
}

// ExpireTokens applies the stack two hours in the past by Grafana's clock, so that its one-hour tokens have expired. It
// works with each of the token/grafana cases.
func ExpireTokens(s *Stack, g *Grafana, applyArgs ...string) {
	s.t.Helper()
	g.ShiftClock(-2 * time.Hour)
	s.Apply(applyArgs...)
	g.ShiftClock(0)
	g.ClearCalls()
}
