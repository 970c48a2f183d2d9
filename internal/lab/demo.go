package lab

// The case that the demo adds to the founding ones, and the resources at risk in it.
const (
	DatabaseCase = "destroy/database-replaced"
	Database     = "postgresql_database.orders"
	Password     = "random_password.app"
)

// FoundingStack starts the servers and breaks one stack in each of the three founding ways.
func FoundingStack(t T) (*Stack, *Vault) {
	t.Helper()
	return foundingStack(t, func(string) {})
}

func foundingStack(t T, say func(string)) (*Stack, *Vault) {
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
	return stack, vault
}

// DemoStack is a [FoundingStack] whose plan would also replace a database and a password.
// It calls say with a description of each step before it takes that step.
func DemoStack(t T, say func(string)) *Stack {
	t.Helper()
	say("Starting PostgreSQL")
	pg := StartPostgres(t)
	stack, _ := foundingStack(t, say)
	pg.apply(stack)
	Case(DatabaseCase).apply(stack)
	// A module may have only one required_providers block.
	stack.Remove("providers.tf")
	stack.Replace("versions.tf", "required_providers {", "required_providers {\n"+
		`    postgresql = { source = "cyrilgdn/postgresql" }`)
	stack.Apply("-target="+Database, "-target=postgresql_role.app")

	say("An edit to terraform.tfvars changes the encoding of the orders database")
	stack.Replace("terraform.tfvars", "UTF8", "LATIN1")
	say("Someone removes the application's password with terraform state rm")
	stack.Terraform("state", "rm", Password).WantExit(0)
	return stack
}
