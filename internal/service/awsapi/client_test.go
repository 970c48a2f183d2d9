package awsapi

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
)

const storeARN = "arn:aws:cloudfront::123456789012:key-value-store/1"

// A service is STS, and the proxy through which everything else arrives.
type service struct {
	*httptest.Server
	answer http.HandlerFunc // if set, answers every request

	mu    sync.Mutex
	calls []string // "KEY/REGION ACTION" for each request
	forms []url.Values
}

var signer = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)`)

func newService(t *testing.T, answer http.HandlerFunc) *service {
	t.Helper()
	s := &service{answer: answer}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm()
	action, who := r.Form.Get("Action"), "unsigned"
	if m := signer.FindStringSubmatch(r.Header.Get("Authorization")); m != nil {
		who = m[1] + "/" + m[2]
	}
	s.mu.Lock()
	s.calls, s.forms = append(s.calls, who+" "+action), append(s.forms, r.Form)
	s.mu.Unlock()
	if s.answer != nil {
		s.answer(w, r)
		return
	}
	result := "<Arn>arn:aws-cn:iam::123456789012:user/tester</Arn><Account>123456789012</Account>"
	if role := r.Form.Get("RoleArn"); role != "" { // a role's key is its name
		result = "<Credentials><AccessKeyId>" + role + "</AccessKeyId><SecretAccessKey>s</SecretAccessKey>" +
			"<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>"
	}
	_, _ = fmt.Fprintf(w, "<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", action, result)
}

type variables = map[string]string

// setUp gives the process an environment with none of the machine's variables,
// in which every request goes to the service.
func (s *service) setUp(t *testing.T, env variables) {
	t.Helper()
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.Contains(name, "AWS_") || strings.HasSuffix(strings.ToUpper(name), "_PROXY") {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	for name, text := range map[string]string{
		"credentials": "[file]\naws_access_key_id=file\naws_secret_access_key=s\n",
		"config": "[profile file]\nregion=eu-north-1\n[profile chained]\nrole_arn=fromprofile\nsource_profile=file\nregion=eu-north-1\n" +
			"[profile program]\ncredential_process=echo MARKER\n" +
			"[profile sso]\nsso_start_url=" + s.URL + "\nsso_region=eu-north-1\nsso_account_id=1\nsso_role_name=r\n",
		"other": "[default]\naws_access_key_id=other\naws_secret_access_key=s\n",
		"jwt":   "from-file",
	} {
		err := errors.Join(os.MkdirAll(filepath.Join(home, ".aws"), 0o700),
			os.WriteFile(filepath.Join(home, ".aws", name), []byte(text), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	all := variables{
		"HOME": home, "PWD": home, "AWS_EC2_METADATA_DISABLED": "true", "HTTP_PROXY": s.URL, "HTTPS_PROXY": s.URL,
		"AWS_ENDPOINT_URL": s.URL,
	}
	maps.Copy(all, env)
	for name, value := range all {
		t.Setenv(name, value)
	}
}

// connect gives the root the process's environment, with the overrides.
func (s *service) connect(t *testing.T, block string, overrides variables) (*Client, error) {
	t.Helper()
	settings, err := attr.Parse([]byte(strings.ReplaceAll(block, "URL", s.URL)))
	if err != nil {
		t.Fatal(err)
	}
	return Connect(t.Context(), settings, func(name string) string {
		if value, ok := overrides[name]; ok {
			return strings.ReplaceAll(value, "URL", s.URL)
		}
		return os.Getenv(name)
	})
}

var envKeys = variables{"AWS_ACCESS_KEY_ID": "env", "AWS_SECRET_ACCESS_KEY": "s", "AWS_REGION": "us-west-2"}

func TestCallsAsTheProviderDoes(t *testing.T) {
	const ask = " GetCallerIdentity"
	tests := map[string]struct {
		block         string
		process, root variables
		want          []string
	}{
		"the environment":                  {`{}`, envKeys, nil, []string{"env/us-west-2" + ask}},
		"the block before the environment": {`{"access_key":"block","secret_key":"s","region":"eu-west-1"}`, envKeys, nil, []string{"block/eu-west-1" + ask}},
		"its profile before the keys":      {`{"profile":"file"}`, envKeys, nil, []string{"file/us-west-2" + ask}},
		"the keys before AWS_PROFILE": {`{}`, envKeys, variables{"AWS_PROFILE": "file"},
			[]string{"env/us-west-2" + ask}},
		"the root's profile": {`{}`, nil, variables{"AWS_PROFILE": "file"},
			[]string{"file/eu-north-1" + ask}},
		"the root's keys": {`{}`, envKeys,
			variables{"AWS_ACCESS_KEY_ID": "root", "AWS_REGION": "eu-west-3"}, []string{"root/eu-west-3" + ask}},
		"the root's endpoint": {`{"access_key":"block","secret_key":"s"}`,
			variables{"AWS_ENDPOINT_URL": ""}, variables{"AWS_ENDPOINT_URL_STS": "URL"},
			[]string{"block/us-east-1" + ask}},
		"a file beside the root": {`{"shared_credentials_files":[".aws/other"]}`, nil, nil,
			[]string{"other/us-east-1" + ask}},
		"a file under ~": {`{"shared_credentials_files":["~/.aws/other"]}`, nil, nil,
			[]string{"other/us-east-1" + ask}},
		"an empty role": {`{"assume_role":[{"role_arn":null}]}`, envKeys, nil,
			[]string{"env/us-west-2" + ask}},
		"a chain of roles": {`{"sts_region":"eu-west-2","assume_role":[{"role_arn":"first"},{"role_arn":"second"}]}`, envKeys, nil,
			[]string{"env/eu-west-2 AssumeRole", "first/eu-west-2 AssumeRole", "second/eu-west-2" + ask}},
		"a profile's role at the block's endpoint": {`{"profile":"chained","endpoints":[{"sts":"URL"}]}`, variables{"AWS_ENDPOINT_URL": ""}, nil,
			[]string{"file/eu-north-1 AssumeRole", "fromprofile/eu-north-1" + ask}},
		"a web identity": {`{"assume_role_with_web_identity":[{"role_arn":"web","web_identity_token_file":".aws/jwt"}]}`, envKeys, nil,
			[]string{"unsigned AssumeRoleWithWebIdentity", "web/us-west-2" + ask}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			s := newService(t, nil)
			s.setUp(t, tt.process)
			client, err := s.connect(t, tt.block, tt.root)
			if err != nil || len(s.calls) > 0 {
				t.Fatalf("Connect: %v, after calls %v", err, s.calls)
			}
			if _, err := client.Identity(t.Context()); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tt.want, s.calls); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestSessionIsLimitedAsTheProvidersIs(t *testing.T) {
	s := newService(t, nil)
	s.setUp(t, envKeys)
	client, err := s.connect(t,
		`{"assume_role":[{"role_arn":"r","session_name":"tf","duration":"1h","external_id":"x","source_identity":"me",
		"policy":"{}","policy_arns":["p"],"tags":{"team":"edge"},"transitive_tag_keys":["team"]}]}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Identity(t.Context()); err != nil {
		t.Fatal(err)
	}
	want := "Action=AssumeRole&DurationSeconds=3600&ExternalId=x&Policy=%7B%7D&PolicyArns.member.1.arn=p&RoleArn=r&RoleSessionName=tf&SourceIdentity=me" +
		"&Tags.member.1.Key=team&Tags.member.1.Value=edge&TransitiveTagKeys.member.1=team&Version=2011-06-15"
	if got := s.forms[0].Encode(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestIdentity(t *testing.T) {
	s := newService(t, nil)
	s.setUp(t, envKeys)
	client, err := s.connect(t, `{}`, variables{
		"AWS_SESSION_TOKEN": "t", "AWS_CREDENTIAL_EXPIRATION": "2001-02-03T04:05:06Z",
	})
	if err != nil {
		t.Fatal(err)
	}
	id, err := client.Identity(t.Context())
	got, want := fmt.Sprint(id, err),
		"{arn:aws-cn:iam::123456789012:user/tester 123456789012 aws-cn us-west-2 2001-02-03 04:05:06 +0000 UTC} <nil>"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusesToBeSomeoneElse(t *testing.T) {
	for setting, tt := range map[string]struct {
		block string
		root  variables
	}{
		"AWS_ACCESS_KEY_ID":   {`{}`, variables{"AWS_ACCESS_KEY_ID": ""}},
		"AWS_ROLE_ARN":        {`{"profile":"file"}`, variables{"AWS_ROLE_ARN": "r"}},
		"AWS_ENDPOINT_URL":    {`{}`, variables{"AWS_ENDPOINT_URL": ""}},
		"custom_ca_bundle":    {`{"custom_ca_bundle":"absent.pem"}`, nil},
		"the role's duration": {`{"assume_role":[{"role_arn":"r","duration":"long"}]}`, nil},
	} {
		s := newService(t, nil)
		s.setUp(t, envKeys)
		_, err := s.connect(t, tt.block, tt.root)
		if e, ok := errors.AsType[*UnreproducibleError](err); !ok || e.Setting != setting || e.AfterApply {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestOnlyDecisiveUnknownsMatter(t *testing.T) {
	newService(t, nil).setUp(t, envKeys)
	unknown := attr.List(attr.Object(map[string]attr.Value{"x": attr.Unknown()}))
	if _, err := Connect(t.Context(), attr.Value{}.With("default_tags", unknown), os.Getenv); err != nil {
		t.Error(err)
	}
	_, err := Connect(t.Context(), attr.Value{}.With("assume_role", unknown), os.Getenv)
	if e, ok := errors.AsType[*UnreproducibleError](err); !ok || !e.AfterApply {
		t.Errorf("got %v", err)
	}
}
