package runner

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

func TestOnlyAFinishedListIsAnAnswer(t *testing.T) {
	stream, err := os.ReadFile("testdata/query.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	const groups = "list.aws_security_group.q"
	failure := errors.New("exit status 1")
	answers := parseListings(stream, failure)
	if got := answers(groups); got.Err != nil || len(got.Objects) != 3 ||
		got.Objects[2].Attributes.Get("name").Text() != "shop-web" ||
		got.Objects[2].Identity.Get("id").Text() != got.Objects[2].Attributes.Get("id").Text() {
		t.Errorf("a list beside one that failed gave %v", got)
	}
	if err := answers("list.aws_route53_record.q").Err; err == nil ||
		!strings.Contains(err.Error(), "NoSuchHostedZone") {
		t.Errorf("a failed list gave %v, want its own error", err)
	}

	cut, _, _ := bytes.Cut(stream, []byte(`"list_complete"`))
	if got := parseListings(cut, failure)(groups); !errors.Is(got.Err, failure) || len(got.Objects) > 0 {
		t.Errorf("a list that was cut short gave %v", got)
	}
	one := `{"type":"list_resource_found","list_resource_found":{"address":"` + groups + `"}}` + "\n"
	long := append([]byte(strings.Repeat(one, terraform.MaxListed)), stream...)
	if err := parseListings(long, nil)(groups).Err; !errors.Is(err, ErrTooMany) {
		t.Errorf("a list past the limit gave %v", err)
	}
}

func TestSchemasAreCachedByVersion(t *testing.T) {
	const aws = "registry.terraform.io/hashicorp/aws"
	data, err := os.ReadFile("testdata/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	schemas, err := parseSchemas(data)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]terraform.Schema{aws: {
		Identities: map[string]terraform.Parameters{
			"aws_route53_record": {Required: []string{"name", "type", "zone_id"},
				Optional: []string{"account_id", "set_identifier"}},
		},
		Lists: map[string]terraform.Parameters{"aws_route53_record": {Required: []string{"zone_id"}}},
	}}
	env := terraform.Env{"XDG_CACHE_HOME=" + t.TempDir()}
	locked := func(version string) *Planner {
		dir := t.TempDir()
		lock := `provider "` + aws + `" { version = "` + version + `" }`
		if err := os.WriteFile(filepath.Join(dir, tfconfig.LockFile), []byte(lock), 0o600); err != nil {
			t.Fatal(err)
		}
		snapshot, err := Replay(Options{Dir: dir, Env: env},
			terraform.Engine{Name: terraform.Terraform, Version: "1.15.5"}, Recording{})
		if err != nil {
			t.Fatal(err)
		}
		return Offline(snapshot)
	}
	locked("6.46.0").cacheSchema(aws, schemas[aws])

	// An offline Planner cannot run the engine, so any schema that it returns comes from the cache.
	s := locked("6.46.0")
	if got, err := s.Schemas(t.Context(), []string{aws}); err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	if _, err := locked("6.47.0").Schemas(t.Context(), []string{aws}); err == nil {
		t.Error("another version was answered from the cache")
	}
	if err := os.Truncate(s.schemaFile(aws), 20); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Schemas(t.Context(), []string{aws}); err == nil {
		t.Error("a damaged file was believed")
	}
}
