package gcsapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/httpapi"
)

const (
	platformScope = "https://www.googleapis.com/auth/cloud-platform"
	readScope     = "https://www.googleapis.com/auth/devstorage.read_only"
)

// A login is a source of tokens, and the project that pays for a user's requests.
type login struct {
	tokens       oauth2.TokenSource
	quotaProject string
}

func (l login) sign(request *http.Request) error {
	token, err := parallel.Await(request.Context(), l.tokens.Token)
	if err != nil {
		return httpapi.LoginFailed("gcs", err)
	}
	token.SetAuthHeader(request)
	if l.quotaProject != "" {
		request.Header.Set("X-Goog-User-Project", l.quotaProject)
	}
	return nil
}

// logIn takes the first credentials in the backend's order, and then impersonates if the settings ask for that.
func logIn(ctx context.Context, s httpapi.Settings, client *http.Client) (login, error) {
	if s.Getenv("STORAGE_EMULATOR_HOST") != "" {
		return login{}, errors.New("STORAGE_EMULATOR_HOST is not supported; use storage_custom_endpoint")
	}
	universe := s.Text("universe_domain", "GOOGLE_BACKEND_UNIVERSE_DOMAIN", "GOOGLE_CLOUD_UNIVERSE_DOMAIN")
	if universe != "" && universe != "googleapis.com" {
		return login{}, fmt.Errorf("the universe domain %s is not supported", universe)
	}
	// Tokens are renewed long after the call that first needed one.
	ctx = context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, client)
	source, err := sourceLogin(ctx, s)
	account := s.Text("impersonate_service_account",
		"GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT", "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT")
	if err != nil || account == "" {
		return source, err
	}
	delegates := s.Block.Get("impersonate_service_account_delegates").Texts()
	impersonated := impersonation{ctx, httpapi.Client{HTTP: client, Sign: source.sign}, account, delegates}
	return login{tokens: oauth2.ReuseTokenSource(nil, impersonated)}, nil
}

func sourceLogin(ctx context.Context, s httpapi.Settings) (login, error) {
	if token := s.Text("access_token", "GOOGLE_OAUTH_ACCESS_TOKEN"); token != "" {
		return login{tokens: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})}, nil
	}
	credentials := s.Text("credentials",
		"GOOGLE_BACKEND_CREDENTIALS", "GOOGLE_CREDENTIALS", "GOOGLE_APPLICATION_CREDENTIALS")
	if credentials == "" && disk.Exists(gcloudFile(s)) {
		credentials = gcloudFile(s)
	}
	if credentials == "" {
		return login{tokens: google.ComputeTokenSource("")}, s.RequireOwn("GCE_METADATA_HOST")
	}
	document := fileOrText(s, credentials)
	var file struct {
		Type         google.CredentialsType
		QuotaProject string `json:"quota_project_id"`
		Source       struct {
			Environment string `json:"environment_id"`
		} `json:"credential_source"`
	}
	if json.Unmarshal(document, &file) != nil {
		return login{}, errors.New("the credentials are neither JSON nor the name of a JSON file")
	}
	if file.Source.Environment != "" {
		if err := s.RequireOwn("AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN"); err != nil {
			return login{}, err
		}
	}
	// The file is the one that the user gives the engine, so every type of it is trusted.
	parsed, err := google.CredentialsFromJSONWithType(ctx, document, file.Type, platformScope)
	if err != nil {
		return login{}, err
	}
	return login{parsed.TokenSource, file.QuotaProject}, nil
}

// gcloudFile is where `gcloud auth application-default login` leaves its credentials.
func gcloudFile(s httpapi.Settings) string {
	dir := s.Path("~/.config")
	if runtime.GOOS == "windows" {
		dir = s.Getenv("APPDATA")
	}
	return filepath.Join(dir, "gcloud", "application_default_credentials.json")
}

// fileOrText reads a setting that is either a file's name or its content.
func fileOrText(s httpapi.Settings, setting string) []byte {
	if content, err := os.ReadFile(s.Path(setting)); err == nil {
		return content
	}
	return []byte(setting)
}

// An impersonation gets a service account's tokens, which can only read.
type impersonation struct {
	ctx       context.Context // oauth2.TokenSource passes none
	client    httpapi.Client
	account   string
	delegates []string
}

func (i impersonation) Token() (*oauth2.Token, error) {
	const accounts = "projects/-/serviceAccounts/"
	body, _ := json.Marshal(map[string][]string{ // strings always encode
		"scope": {readScope}, "delegates": lists.Map(i.delegates, func(name string) string { return accounts + name }),
	})
	token, err := httpapi.JSON[struct {
		AccessToken string
		ExpireTime  time.Time
	}](i.ctx, i.client, httpapi.Request{
		Method: http.MethodPost, Body: body, Header: http.Header{"Content-Type": {"application/json"}},
		URL: "https://iamcredentials.googleapis.com/v1/" + accounts +
			url.PathEscape(i.account) + ":generateAccessToken",
		Needs: "iam.serviceAccounts.getAccessToken",
	})
	if err != nil {
		return nil, fmt.Errorf("impersonating %s: %w", i.account, err)
	}
	return &oauth2.Token{AccessToken: token.AccessToken, Expiry: token.ExpireTime}, nil
}
