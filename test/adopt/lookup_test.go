package adopt_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
)

// lookUpFixtures have an object for every look-up that is marked as run.
var lookUpFixtures = []string{"lookups-vault.tf", "left-vault.tf", "lookups-aws.tf", "services-aws.tf"}

// defaultSubnet exists once in an account, so only one of two networks can declare it.
const defaultSubnet = `resource "aws_default_subnet" "a" { availability_zone = "us-east-1a" }`

const defaultVPC = `
resource "aws_default_vpc" "it" { tags = { Name = "ours" } }
resource "aws_default_vpc_dhcp_options" "it" {}`

func declares(configuration, resourceType string) bool {
	return strings.Contains(configuration, `resource "`+resourceType+`"`)
}

func TestEveryRunLookUpIsInAStack(t *testing.T) {
	texts := lists.Map(lookUpFixtures, func(name string) string { return fixture(t, name)[name] })
	all := strings.Join(texts, "") + defaultSubnet + defaultVPC + `resource "grafana_folder"` // as the test of Grafana has
	for _, l := range config.BuiltinLookUps() {
		if l.Verified == config.VerifiedRan && !declares(all, l.Type) {
			t.Errorf("the look-up for %s is marked as run, but no stack has that type", l.Type)
		}
	}
}

// wantLookedUp fails unless a data source has found an object for each look-up that is marked as run, and whose
// type the configuration has.
func wantLookedUp(t *testing.T, configuration string, findings []lab.Finding) {
	t.Helper()
	for _, l := range config.BuiltinLookUps() {
		proves := func(f lab.Finding) bool {
			return strings.HasPrefix(f.Address, l.Type+".") &&
				strings.Contains(strings.Join(f.Evidence, "\n"), " data source ")
		}
		expected := l.Verified == config.VerifiedRan && declares(configuration, l.Type)
		if expected && !slices.ContainsFunc(findings, proves) {
			t.Errorf("the look-up for %s is marked as run, but it found nothing", l.Type)
		}
	}
}

// serveTypes makes the provider's schema have the types of a configuration, and the data sources that find them.
func serveTypes(s *lab.Stack, configuration string) {
	types := regexp.MustCompile(`aws_\w+`).FindAllString(configuration, -1)
	for _, l := range config.BuiltinLookUps() {
		if declares(configuration, l.Type) {
			types = append(types, l.DataSource)
		}
	}
	slices.Sort(types)
	s.Setenv("QUICKSCHEMA_TYPES", strings.Join(slices.Compact(types), ","))
}

func TestALookUpThatTheProviderRejectsDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`
resource "vault_identity_mfa_totp" "it" { issuer = "shop" }
resource "vault_identity_oidc_scope" "it" { name = "mail" }`), lab.Files{config.Name: `
import_id "vault_identity_oidc_scope" { look_up = { name = name } } # there is no such data source`})
	s.Apply()
	loseState(s)

	s.Fix(adoptAll...).WantFixed(orphan("vault_identity_mfa_totp.it"), "import")
}

func TestALostVaultStateSaysWhatTheNextApplyWillDo(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, fixture(t, "lookups-vault.tf"), fixture(t, "left-vault.tf"), vault)
	s.Apply()
	applied := s.State()
	loseState(s)

	report := s.Fix(adoptAll...).Want(2, orphan("vault_pki_secret_backend_root_cert.named"),
		orphan("vault_pki_secret_backend_issuer.named"),
		orphan("vault_pki_secret_backend_intermediate_cert_request.named"),
		orphan("vault_token.deploy"), orphan("random_password.shown"))
	report.WantNoOutput("made-up-password")
	wantLookedUp(t, s.Read("lookups-vault.tf")+s.Read("left-vault.tf"), report.Findings())
	if got := wantOnly(t, s.State(), applied); got != 10 {
		t.Errorf("adopted %v, want the mount and all 9 of lookups-vault.tf", s.State().Addresses())
	}
	foretold := map[string]bool{}
	for _, f := range report.Findings() {
		foretold[f.Address] = f.Status != "fixed" && strings.Contains(f.Summary+string(f.Advice), "apply will fail")
	}
	output := s.ApplyFails("already in use").Output()
	failures := regexp.MustCompile(`with (vault_\S+),`).FindAllStringSubmatch(output, -1)
	if len(failures) != 2 || !foretold[failures[0][1]] || !foretold[failures[1][1]] {
		t.Errorf("the apply failed %v, and the report told of %v", failures, foretold)
	}
}

func TestAnAliasThatALoginMadeIsAdopted(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault := lab.StartVault(t)
	accessor := vault.Mount("auth/userpass", "userpass")
	vault.Write("auth/userpass/users/kim", lab.Data{"password": "made-up"})
	vault.Write("auth/userpass/login/kim", lab.Data{"password": "made-up"})
	s := lab.NewStack(t, vault, lab.Main(fmt.Sprintf(`
resource "vault_identity_entity" "kim" { name = "kim" }
resource "vault_identity_entity_alias" "kim" {
  name           = "kim"
  mount_accessor = %q
  canonical_id   = vault_identity_entity.kim.id
}`, accessor)))
	alias := orphan("vault_identity_entity_alias.kim")
	s.Check("--adopt").Want(2, alias).WantOffer(alias, "import", "review")

	s.Write("apply.log", s.ApplyFails("already exists").Output())
	report := s.Fix("--log", "apply.log", "--allow", "review").Want(0).WantFixed(alias, "import")
	wantSays(t, report.Finding(alias), "that ID is in the log", "differs: canonical_id")
	s.Apply()
}

// OpenTofu has no query, so every ID comes from a look-up. A second network is alike but for its names.
func TestANetworkIsLookedUp(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	moto := lab.StartMoto(t)
	network := func(name, more string, options ...lab.Option) *lab.Stack {
		text := strings.ReplaceAll(fixture(t, "lookups-aws.tf")["lookups-aws.tf"], "NAME", name) + more
		s := lab.NewStack(t, append(options, lab.Main(text), lab.OpenTofu)...)
		serveTypes(s, text)
		return s
	}
	network("neighbour", "", moto).Apply("-parallelism=20")
	first := network("ours", defaultSubnet, moto)
	first.Apply("-parallelism=20")

	account := moto.Proxy()
	s := network("ours", defaultSubnet, account)
	// The subnet has another route table than the configuration says, so its template finds nothing.
	s.Replace("main.tf", "aws_subnet.a.id\n  route_table_id = aws_route_table.a.id",
		"aws_subnet.a.id\n  route_table_id = aws_default_route_table.main.id")
	report := s.Fix(adoptAll...).Want(0)
	wantLookedUp(t, s.Read("main.tf"), report.Findings())
	wantSays(t, report.Finding(orphan("aws_launch_configuration.machines")), "object that refers to it")
	if got := wantOnly(t, s.State(), first.State()); got != 35 {
		t.Errorf("adopted %d of 35", got)
	}
	wantNoWrites(t, account)
	s.Apply().WantOutput("0 added", "0 destroyed")
}

func TestRouteTablesThatAreAlikeAreToldApartByTheirAssociations(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.StartMoto(t), lab.Main(`
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "ours" }
}
resource "aws_subnet" "it" {
  count      = 3
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.${count.index}.0/24"
}
resource "aws_route_table" "it" {
  count  = 3
  vpc_id = aws_vpc.main.id
  tags   = { Name = "private" }
}
resource "aws_route_table_association" "it" {
  count          = 3
  subnet_id      = aws_subnet.it[count.index].id
  route_table_id = aws_route_table.it[count.index].id
}`))
	s.Setenv("QUICKSCHEMA_TYPES", "aws_route_table,aws_route_tables,aws_route_table_association")
	s.Apply()
	applied := s.State()
	loseState(s)

	s.Fix(adoptAll...).Want(0)
	if got := wantOnly(t, s.State(), applied); got != 10 {
		t.Errorf("adopted %d of 10", got)
	}
	s.WantPlan(nil)
}

// The neighbour has the same configuration under another name, so each list and data source also gives its objects.
func TestServicesAreFoundThroughEachOther(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	moto := lab.StartCorrectedMoto(t)
	services := func(name string, options ...lab.Option) *lab.Stack {
		text := strings.ReplaceAll(fixture(t, "services-aws.tf")["services-aws.tf"], "NAME", name)
		s := lab.NewStack(t, append(options, lab.Main(text), lab.Files{"layer.zip": name})...)
		serveTypes(s, text)
		return s
	}
	services("neighbour", moto).Apply("-parallelism=30")
	first := services("ours", moto)
	first.Apply("-parallelism=30")

	// OpenTofu has no query, so it uses every look-up.
	tofu := services("ours", moto, lab.OpenTofu)
	wantLookedUp(t, tofu.Read("main.tf"), tofu.Check("--adopt").Findings())

	account := moto.Proxy()
	s := services("ours", account)
	report := s.Fix(adoptAll...).Want(0)
	report.WantNoOutput(first.State().Attr(`aws_cognito_user_pool_client.it["server"]`, "client_secret"))
	if got, want := wantOnly(t, s.State(), first.State()), len(first.State().Instances); got != want {
		t.Errorf("adopted %d of %d", got, want)
	}
	wantNoWrites(t, account)
	s.Apply("-parallelism=30").WantOutput("0 added", "0 destroyed")
}

func TestASearchForAModuleUsesARootProviderOnlyIfItsSettingsAreTheSame(t *testing.T) {
	t.Parallel()
	const method = "module.codes.vault_identity_mfa_totp.it"
	s := lab.NewStack(t, lab.StartVault(t), lab.Files{
		"main.tf": `
provider "vault" { max_retries = 1 }
module "codes" { source = "./codes" }`,
		"codes/main.tf": `
provider "vault" { max_retries = 2 }
resource "vault_identity_mfa_totp" "it" { issuer = "shop" }`,
	})
	s.Apply()
	loseState(s)
	s.Check("--adopt").Want(0, unchecked(method))

	s.Replace("main.tf", "= 1", "= 2")
	s.Fix(adoptAll...).Want(0).WantFixed(orphan(method), "import")
}

func TestTheDefaultVPCIsAdoptedWithItsObjectsUnlessItIsDisputed(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const network = defaultVPC + `
resource "aws_security_group" "it" {
  name   = "web"
  vpc_id = aws_default_vpc.it.id
}
resource "aws_default_route_table" "it" { default_route_table_id = aws_default_vpc.it.default_route_table_id }`
	// AWS gives each region these options, and moto does not.
	s := lab.NewStack(t, lab.StartMoto(t), lab.Main(`resource "aws_vpc_dhcp_options" "given" {
  domain_name         = "ec2.internal"
  domain_name_servers = ["AmazonProvidedDNS"]
}`))
	serveTypes(s, network)
	s.Apply()
	loseState(s)
	s.Write("main.tf", network)
	s.Apply()
	applied := s.State()
	loseState(s)
	wantNoOffer := func(address string) {
		t.Helper()
		for _, f := range s.Check("--adopt").Findings() {
			if f.Address == address && len(f.Fixes) > 0 {
				t.Errorf("%s is offered: %s", address, f.Summary)
			}
		}
	}

	s.Replace("main.tf", `"ours"`, `"other"`)
	wantNoOffer("aws_default_vpc.it")
	s.Write("main.tf", network)
	s.Write("twin.tf", `resource "aws_default_vpc" "twin" { tags = { Name = "ours" } }`)
	wantNoOffer("aws_default_vpc.it")
	s.Write("twin.tf", `resource "aws_vpc" "twin" {
  cidr_block = "172.31.0.0/16"
  tags       = { Name = "ours" }

  enable_dns_hostnames = true
}`)
	wantNoOffer("aws_vpc.twin")
	s.Remove("twin.tf")

	wantLookedUp(t, defaultVPC, s.Fix(adoptAll...).Want(0).Findings())
	if got := wantOnly(t, s.State(), applied); got != 4 {
		t.Errorf("adopted %d of 4", got)
	}
	s.WantPlan(nil)
	s.Write("twin.tf", `resource "aws_default_vpc" "twin" { tags = { Name = "ours" } }`)
	wantNoOffer("aws_default_vpc.twin")
}
