package azureapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"tfrepair/internal/service/httpapi"
)

// A tokenSource gives one identity's tokens for a service.
type tokenSource interface {
	token(ctx context.Context, resource string) (string, error)
}

// tokenLife is how long a token is reused. A token from any cache is valid for at least five more minutes.
const tokenLife = 4 * time.Minute

// bearer signs requests to one service.
func bearer(source tokenSource, resource string) func(*http.Request) error {
	var mutex sync.Mutex
	var token string
	var renewAt time.Time
	return func(request *http.Request) error {
		mutex.Lock()
		defer mutex.Unlock()
		if time.Now().After(renewAt) {
			fresh, err := source.token(request.Context(), resource)
			if err != nil {
				return httpapi.LoginFailed("azurerm", err)
			}
			token, renewAt = fresh, time.Now().Add(tokenLife)
		}
		request.Header.Set("Authorization", "Bearer "+token)
		return nil
	}
}

type fromSDK struct{ azcore.TokenCredential }

func (s fromSDK) token(ctx context.Context, resource string) (string, error) {
	token, err := s.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{resource + "/.default"}})
	return token.Token, err
}

// managedIdentity is Terraform's managed identity login. The SDK's login would read other variables, and would
// ignore msi_endpoint.
type managedIdentity struct {
	httpapi.Settings
	clientID string
}

func (m managedIdentity) token(ctx context.Context, resource string) (string, error) {
	endpoint := cmp.Or(m.Text("msi_endpoint", "ARM_MSI_ENDPOINT"),
		"http://169.254.169.254/metadata/identity/oauth2/token")
	query := url.Values{"api-version": {"2018-02-01"}, "resource": {resource}}
	if m.clientID != "" {
		query.Set("client_id", m.clientID)
	}
	direct := httpapi.Client{HTTP: m.HTTPClient(func(t *http.Transport) { t.Proxy = nil })}
	answer, err := httpapi.JSON[struct {
		Token string `json:"access_token"`
	}](ctx, direct, httpapi.Request{URL: endpoint + "?" + query.Encode(), Header: http.Header{"Metadata": {"true"}}})
	return answer.Token, err
}

// cli is the user of the az command. The SDK would run az without the root's environment.
type cli struct {
	httpapi.Settings
	tenant string
}

func (c cli) token(ctx context.Context, resource string) (string, error) {
	args := []string{"account", "get-access-token", "--resource", resource}
	if subscription := c.Text("subscription_id", "ARM_SUBSCRIPTION_ID"); subscription != "" && !c.OpenTofu {
		args = append(args, "--subscription", subscription) // az then picks the matching account
	} else if c.tenant != "" {
		args = append(args, "--tenant", c.tenant)
	}
	answer, err := az[struct{ AccessToken string }](ctx, c.Settings, args...)
	return answer.AccessToken, err
}

func az[T any](ctx context.Context, s httpapi.Settings, args ...string) (answer T, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "az", append(args, "--output", "json")...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.Dir, s.Environ, time.Second
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return answer, fmt.Errorf("az failed: %s", strings.TrimSpace(string(failed.Stderr)))
	} else if err != nil {
		return answer, err
	}
	return answer, json.Unmarshal(out, &answer)
}

// pipelineAssertion asks Azure Pipelines or GitHub Actions for the job's ID token. It is nil outside such a job.
func (a account) pipelineAssertion() func(context.Context) (string, error) {
	address, err := url.Parse(
		a.Text("oidc_request_url", "ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"))
	secret := a.Text("oidc_request_token",
		"ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN")
	if err != nil || address.Host == "" || secret == "" {
		return nil
	}
	connection := cmp.Or(a.Text("ado_service_connection_id"), a.Text("ado_pipeline_service_connection_id",
		"ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID",
		"AZURESUBSCRIPTION_SERVICE_CONNECTION_ID"))
	request := httpapi.Request{
		Header: http.Header{"Authorization": {"Bearer " + secret}, "Content-Type": {"application/json"}},
	}
	query := address.Query()
	if connection != "" {
		request.Method = http.MethodPost
		query.Set("api-version", cmp.Or(query.Get("api-version"), "7.1"))
		query.Set("serviceConnectionId", connection)
	} else {
		query.Set("audience", cmp.Or(query.Get("audience"), "api://AzureADTokenExchange"))
	}
	address.RawQuery = query.Encode()
	request.URL = address.String()
	return func(ctx context.Context) (string, error) {
		answer, err := httpapi.JSON[struct{ Value, OIDCToken string }](ctx, httpapi.Client{HTTP: a.client}, request)
		return cmp.Or(answer.OIDCToken, answer.Value), err
	}
}
