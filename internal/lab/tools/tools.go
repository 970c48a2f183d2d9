// Package tools installs the pinned programs and providers that the tests, the
// demo and the benchmark run. They go into one cache that every checkout of a
// user shares, and are fetched on first use.
package tools

import "fmt"

// Tool is one release of a program.
type Tool struct {
	Package string // its name on conda-forge
	Version string
	Program string // its executable
}

// The pinned programs.
var (
	Terraform     = Tool{"terraform", "1.15.5", "terraform"}
	Terraform15   = Tool{"terraform", "1.5.7", "terraform"}
	Terraform13   = Tool{"terraform", "1.3.9", "terraform"}
	OpenTofu      = Tool{"opentofu", "1.11.5", "tofu"}
	Terragrunt    = Tool{"terragrunt", "1.0.6", "terragrunt"}
	Vault         = Tool{"vault", "1.21.4", "vault"}
	Vault2        = Tool{"vault", "2.0.1", "vault"}
	Moto          = Tool{"moto", "5.1.22", "moto_server"}
	PostgreSQL    = Tool{"postgresql", "18.6", "postgres"}
	GolangCILint  = Tool{"golangci-lint", "2.12.2", "golangci-lint"}
	GoReleaser    = Tool{"goreleaser", "2.11.2", "goreleaser"}
	PreCommit     = Tool{"pre-commit", "4.7.0", "pre-commit"}
	Actionlint    = Tool{"actionlint", "1.7.12", "actionlint"}
	JQ            = Tool{"jq", "1.8.2", "jq"}
	KubeAPIServer = Tool{"kubernetes-server", "1.34.3", "kube-apiserver"}
	Etcd          = Tool{"etcd", "3.4.16", "etcd"}
	Node          = Tool{"nodejs", "26.10.0", "node"}
	// These two are not on conda-forge: see Cache.fromMakers.
	FakeGCSServer = Tool{"fake-gcs-server", "1.56.1", "fake-gcs-server"}
	Azurite       = Tool{"azurite", "3.35.0", "azurite-blob"}
)

// All lists every pinned program, the newest release of each first.
var All = []Tool{
	Terraform, Terraform15, Terraform13, OpenTofu, Terragrunt, Vault, Vault2,
	Moto, PostgreSQL, GolangCILint, GoReleaser, PreCommit, Actionlint, JQ,
	KubeAPIServer, Etcd, Node, FakeGCSServer, Azurite,
}

func (t Tool) String() string { return t.Package + " " + t.Version }

// Provider is one release of a Terraform provider.
type Provider struct {
	Namespace, Name, Version string
}

// Source is the provider's address without a registry, as in "hashicorp/aws".
func (p Provider) Source() string { return p.Namespace + "/" + p.Name }

func (p Provider) tool() Tool {
	name := "terraform-provider-" + p.Name
	return Tool{name, p.Version, name}
}

// The two sets of providers: the current versions, and the versions on which the three original failures were first
// reported.
var (
	CurrentProviders = providerSet("5.9.0", "6.46.0")
	OldProviders     = providerSet("3.0.1", "5.90.0")
)

// SchemaProviders are asked only for their schemas, by the exhaustive tests. They
// are large, so they are in no [Mirror].
var SchemaProviders = []Provider{
	{"hashicorp", "azurerm", "4.74.0"},
	{"hashicorp", "google", "7.33.0"},
	Helm,
	Kubernetes,
}

// These two also run in the tests that start a cluster.
var (
	Kubernetes = Provider{"hashicorp", "kubernetes", "3.1.0"}
	Helm       = Provider{"hashicorp", "helm", "3.1.2"}
)

func providerSet(vault, aws string) []Provider {
	return []Provider{
		{"hashicorp", "vault", vault},
		{"hashicorp", "aws", aws},
		{"grafana", "grafana", "4.29.0"},
		{"cyrilgdn", "postgresql", "1.26.0"},
		{"hashicorp", "local", "2.9.0"},
		{"hashicorp", "null", "3.3.0"},
		{"hashicorp", "random", "3.9.0"},
		{"hashicorp", "time", "0.14.0"},
		{"hashicorp", "tls", "4.3.0"},
	}
}

// MissingError says that a tool is not in the cache and could not be fetched.
type MissingError struct {
	Tool Tool
	Err  error
}

func (e *MissingError) Error() string { return fmt.Sprintf("%s is not installed: %v", e.Tool, e.Err) }

func (e *MissingError) Unwrap() error { return e.Err }
