package azureapi

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/service/httpapi"
)

// A cloud is the addresses of one of Azure's separate installations.
type cloud struct{ authority, manager, storageSuffix string }

var (
	publicCloud = cloud{"https://login.microsoftonline.com/", "https://management.azure.com", "core.windows.net"}
	chinaCloud  = cloud{
		"https://login.chinacloudapi.cn/", "https://management.chinacloudapi.cn", "core.chinacloudapi.cn",
	}
	usCloud = cloud{
		"https://login.microsoftonline.us/", "https://management.usgovcloudapi.net", "core.usgovcloudapi.net",
	}
	clouds = map[string]cloud{
		"": publicCloud, "public": publicCloud, "global": publicCloud, "china": chinaCloud,
		"usgovernment": usCloud, "usgovernmentl4": usCloud,
	}
)

// An account is the backend's storage account.
type account struct {
	httpapi.Settings
	cloud
	name   string
	client *http.Client
}

// accountName matches a valid account name. The name is checked because it becomes part of a host name.
var accountName = regexp.MustCompile(`^[a-z0-9]+$`)

// Connect logs in as the backend does: with the access key, a SAS token or Entra
// ID, or else with the key that Resource Manager gives out.
func Connect(ctx context.Context, s httpapi.Settings) (*Container, error) {
	a := account{Settings: s, name: s.Text("storage_account_name"), client: s.HTTPClient()}
	container, err := a.connect(ctx)
	if err != nil {
		return nil, httpapi.LoginFailed("azurerm", err)
	}
	return container, nil
}

func (a account) connect(ctx context.Context) (_ *Container, err error) {
	environment := a.Text("environment", "ARM_ENVIRONMENT")
	a.cloud = clouds[strings.ToLower(environment)]
	switch {
	case a.Text("metadata_host", "ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST") != "":
		return nil, errors.New("a cloud that metadata_host describes is not supported")
	case a.cloud == cloud{}:
		return nil, fmt.Errorf("the environment %q is not supported", environment)
	case !accountName.MatchString(a.name):
		return nil, errors.New("storage_account_name is not valid")
	}
	endpoint := "https://" + a.name + ".blob." + a.storageSuffix
	key, sas := a.Text("access_key", "ARM_ACCESS_KEY"), a.Text("sas_token", "ARM_SAS_TOKEN")
	needsKey := key == "" && sas == "" && !a.Flag("use_azuread_auth", "ARM_USE_AZUREAD", false)
	if needsKey || !a.OpenTofu && a.Flag("lookup_blob_endpoint", "ARM_USE_DNS_ZONE_ENDPOINT", false) {
		found, err := a.lookUp(ctx, needsKey)
		if err != nil {
			return nil, err
		}
		endpoint, key = cmp.Or(found.endpoint, endpoint), cmp.Or(key, found.key)
	}
	sign, err := a.signer(key, sas)
	if err != nil {
		return nil, err
	}
	client := httpapi.Client{HTTP: a.client, Sign: func(request *http.Request) error {
		request.Header.Set("X-Ms-Version", "2023-11-03")
		request.Header.Set("X-Ms-Date", time.Now().UTC().Format(http.TimeFormat))
		return sign(request)
	}}
	return &Container{client, endpoint + "/" + url.PathEscape(a.Text("container_name")), a.customerKey()}, nil
}

func (a account) signer(key, sas string) (func(*http.Request) error, error) {
	switch {
	case key != "":
		secret, err := base64.StdEncoding.DecodeString(key)
		if err != nil {
			return nil, errors.New("the access key is not base64")
		}
		return func(request *http.Request) error {
			request.Header.Set("Authorization", "SharedKey "+a.name+":"+signature(request, a.name, secret))
			return nil
		}, nil
	case sas != "":
		return func(request *http.Request) error {
			request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+strings.TrimPrefix(sas, "?"), "&")
			return nil
		}, nil
	}
	identity, err := a.identity()
	return bearer(identity, "https://storage.azure.com"), err
}

// signature returns the Shared Key signature of a request with no body and no conditions,
// whose eleven standard headers are therefore empty.
func signature(request *http.Request, account string, secret []byte) string {
	lines := []string{request.Method + strings.Repeat("\n", 11)}
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		if strings.HasPrefix(name, "X-Ms-") {
			lines = append(lines, strings.ToLower(name)+":"+request.Header.Get(name))
		}
	}
	lines = append(lines, "/"+account+request.URL.EscapedPath())
	query := request.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, name+":"+query.Get(name))
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(strings.Join(lines, "\n")))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func (a account) customerKey() http.Header {
	encoded := a.Text("customer_provided_key", "ARM_CUSTOMER_PROVIDED_KEY")
	if encoded == "" || !a.OpenTofu {
		return nil
	}
	raw, _ := base64.StdEncoding.DecodeString(encoded) // init has checked it
	sum := sha256.Sum256(raw)
	return http.Header{
		"X-Ms-Encryption-Algorithm": {"AES256"}, "X-Ms-Encryption-Key": {encoded},
		"X-Ms-Encryption-Key-Sha256": {base64.StdEncoding.EncodeToString(sum[:])},
	}
}
