package awsapi

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"os"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"golang.org/x/net/http/httpproxy"
)

type option = func(*config.LoadOptions) error

// networkOptions set the region, the proxy and the trusted certificates.
func (p provider) networkOptions() ([]option, error) {
	proxies := httpproxy.Config{
		HTTPProxy: p.text("http_proxy", "HTTP_PROXY", "http_proxy"),
		// The provider also uses http_proxy for HTTPS, if no HTTPS proxy is set.
		HTTPSProxy: cmp.Or(p.text("https_proxy", "HTTPS_PROXY", "https_proxy"), p.text("http_proxy")),
		NoProxy:    p.text("no_proxy", "NO_PROXY", "no_proxy"),
	}
	proxyFor := proxies.ProxyFunc()
	client := awshttp.NewBuildableClient().WithTimeout(attemptTimeout).WithTransportOptions(func(t *http.Transport) {
		t.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.URL) }
		t.TLSClientConfig.InsecureSkipVerify = p.settings.Get("insecure").True()
	})
	options := []option{
		config.WithHTTPClient(client),
		config.WithRegion(p.text("region", "AWS_REGION", "AWS_DEFAULT_REGION")),
	}
	if name := p.text("custom_ca_bundle", "AWS_CA_BUNDLE"); name != "" {
		bundle, err := os.ReadFile(p.path(name))
		if err != nil {
			return nil, &UnreproducibleError{Setting: "custom_ca_bundle", Why: "cannot be read: " + err.Error()}
		}
		options = append(options, config.WithCustomCABundle(bytes.NewReader(bundle)))
	}
	if p.settings.Get("use_fips_endpoint").True() {
		options = append(options, config.WithUseFIPSEndpoint(sdk.FIPSEndpointStateEnabled))
	}
	if p.settings.Get("use_dualstack_endpoint").True() {
		options = append(options, config.WithUseDualStackEndpoint(sdk.DualStackEndpointStateEnabled))
	}
	return options, nil
}

// route sets the options that say where a service's client calls. A custom endpoint
// is used as it is: the SDK would refuse to combine it with FIPS or dual-stack.
func (p provider) route(
	serviceID string, base **string, fips *sdk.FIPSEndpointState, dualStack *sdk.DualStackEndpointState,
) {
	*base = p.endpoint(serviceID, *base)
	if *base != nil {
		*fips, *dualStack = sdk.FIPSEndpointStateDisabled, sdk.DualStackEndpointStateDisabled
	}
}

// endpoint returns the URL at which the provider calls a service, given the
// one that the SDK chose. The service is named by its SDK ID, such as
// "CloudFront KeyValueStore".
func (p provider) endpoint(serviceID string, chosen *string) *string {
	if configured := p.configuredEndpoint(strings.ToLower(strings.ReplaceAll(serviceID, " ", ""))); configured != "" {
		return &configured
	}
	name := strings.ToUpper(strings.ReplaceAll(serviceID, " ", "_"))
	own, shared := "AWS_ENDPOINT_URL_"+name, "AWS_ENDPOINT_URL"
	if legacy := p.env("TF_AWS_"+name+"_ENDPOINT", "AWS_"+name+"_ENDPOINT"); legacy != "" && p.getenv(own) == "" {
		return &legacy
	}
	ignored := strings.EqualFold(p.getenv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"), "true")
	if !ignored && (p.differs(own) || p.differs(shared)) {
		return cmp.Or(optional(p.env(own, shared)), chosen)
	}
	return chosen
}

func (p provider) configuredEndpoint(service string) string {
	for _, block := range p.blocks("endpoints") {
		if endpoint := block.Get(service).Text(); endpoint != "" {
			return endpoint
		}
	}
	return ""
}
