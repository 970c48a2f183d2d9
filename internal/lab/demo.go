package lab

// DemoStack starts the servers and breaks one stack in each of the three founding
// ways. It tells say of each thing before it does it.
func DemoStack(t T, say func(string)) (*Stack, *Vault, *KVS, *Grafana) {
	t.Helper()
	say("Starting Vault and stand-ins for CloudFront and Grafana (the first run fetches the tools)")
	vault, kvs, grafana := StartVault(t), StartKVS(t), StartGrafana(t)
	stack := NewStack(t, Case(HalfMadeMountCase, StaleETagCase, ExpiredTokenCase), vault, kvs, grafana)

	say("An apply fails halfway through creating a Vault auth mount")
	HalfMakeMount(stack, vault)
	say("Someone saves the CloudFront key-value store in the console")
	StaleETag(stack, kvs, StoreComment)
	say("The token that configures the Grafana provider expires")
	ExpireTokens(stack, grafana, "-target=grafana_dashboard.overview")
	return stack, vault, kvs, grafana
}
