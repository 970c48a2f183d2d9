package kubeapi

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/refusal"
	"tfrepair/internal/service/httpapi"
)

// The reasons for which there is no client.
const (
	// ErrUnconfigured means that the provider has no cluster either, as when its kubeconfig is missing.
	ErrUnconfigured   refusal.Reason = "no setting names a cluster"
	ErrUnknownSetting refusal.Reason = "a setting of the provider is not known yet"
)

// A Provider is a Terraform provider whose login this package can reproduce. The logins differ in small ways.
type Provider uint8

// The providers. Versions 2 and 3 of the kubernetes provider log in alike.
const (
	Kubernetes Provider = iota
	Helm2
	Helm3
)

// loginVariables lists the settings of a login, each with the environment variable that can replace it.
var loginVariables = map[string]string{
	"host": "KUBE_HOST", "username": "KUBE_USER", "password": "KUBE_PASSWORD", "token": "KUBE_TOKEN",
	"insecure": "KUBE_INSECURE", "tls_server_name": "KUBE_TLS_SERVER_NAME", "proxy_url": "KUBE_PROXY_URL",
	"client_certificate": "KUBE_CLIENT_CERT_DATA", "client_key": "KUBE_CLIENT_KEY_DATA",
	"cluster_ca_certificate": "KUBE_CLUSTER_CA_CERT_DATA", "exec": "",
	"config_path": "KUBE_CONFIG_PATH", "config_paths": "KUBE_CONFIG_PATHS", "config_context": "KUBE_CTX",
	"config_context_auth_info": "KUBE_CTX_AUTH_INFO", "config_context_cluster": "KUBE_CTX_CLUSTER",
}

// A providerLogin is the part of a provider's block that says how to reach the cluster.
type providerLogin struct {
	httpapi.Settings
	provider Provider
}

// ConnectProvider returns the cluster that a provider's block leads to. It sends no request.
func ConnectProvider(ctx context.Context, provider Provider, s httpapi.Settings) (*Cluster, error) {
	login := providerLogin{s, provider}
	if provider != Kubernetes {
		login.Block = s.Block.Get("kubernetes").SingleBlock()
	}
	for name := range loginVariables {
		if login.Block.IsUnknown() || login.Block.Get(name).HasUnknown() {
			return nil, ErrUnknownSetting
		}
	}
	config, err := login.config()
	if err != nil {
		return nil, err
	}
	server, plugin, err := open(ctx, config, s)
	if err != nil {
		return nil, err
	}
	return &Cluster{server: server, plugin: plugin, token: config.BearerToken, helmDriver: helmDriver(s)}, nil
}

func helmDriver(s httpapi.Settings) attr.Value {
	if driver := s.Block.Get("helm_driver"); !driver.IsNull() {
		return driver
	}
	return attr.String(s.Getenv("HELM_DRIVER"))
}

// text lets a setting of "" override its variable, as the providers do, except for version 2 of helm.
func (l providerLogin) text(name string) string {
	if value := l.Block.Get(name); !value.IsNull() && (l.provider != Helm2 || value.Text() != "") {
		return value.Text()
	}
	return l.Getenv(loginVariables[name])
}

// config reads neither KUBECONFIG nor ~/.kube/config, since the providers do not.
func (l providerLogin) config() (*rest.Config, error) {
	rules := &clientcmd.ClientConfigLoadingRules{Precedence: lists.Map(l.files(), l.Path)}
	if len(rules.Precedence) == 1 {
		rules.ExplicitPath = rules.Precedence[0]
	}
	files, err := rules.Load()
	if err != nil {
		return nil, ErrUnconfigured.Errorf("reading the kubeconfig: %w", err)
	}
	overrides := l.overrides(len(rules.Precedence) > 0)
	config, err := clientcmd.NewNonInteractiveClientConfig(*files, overrides.CurrentContext, overrides, nil).
		ClientConfig()
	switch {
	case err == nil:
		return config, nil
	case !clientcmd.IsEmptyConfig(err):
		return nil, ErrUnconfigured.Errorf("%w", err)
	case l.Getenv("KUBERNETES_SERVICE_HOST") == "":
		return nil, ErrUnconfigured
	}
	// In a pod, the providers use the pod's service account. The library detects a pod from these variables.
	if err := l.RequireOwn("KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"); err != nil {
		return nil, err
	}
	config, err = clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, ErrUnconfigured
	}
	return config, err
}

func (l providerLogin) files() []string {
	one := slices.DeleteFunc([]string{l.text("config_path")}, func(file string) bool { return file == "" })
	several, fromEnv := l.Block.Get("config_paths").Texts(), filepath.SplitList(l.Getenv("KUBE_CONFIG_PATHS"))
	choices := [][]string{one, several, fromEnv}
	if l.provider == Helm3 {
		choices = [][]string{fromEnv, slices.Concat(one, several)}
	}
	for _, files := range choices {
		if len(files) > 0 {
			return files
		}
	}
	return nil
}

func (l providerLogin) overrides(hasFiles bool) *clientcmd.ConfigOverrides {
	o := &clientcmd.ConfigOverrides{
		ClusterDefaults: api.Cluster{ProxyURL: l.text("proxy_url")},
		ClusterInfo: api.Cluster{
			Server: l.text("host"), TLSServerName: l.text("tls_server_name"),
			InsecureSkipTLSVerify:    l.Flag("insecure", loginVariables["insecure"], false),
			CertificateAuthorityData: []byte(l.text("cluster_ca_certificate")),
		},
		AuthInfo: api.AuthInfo{
			Username: l.text("username"), Password: l.text("password"), Token: l.text("token"),
			ClientCertificateData: []byte(l.text("client_certificate")), ClientKeyData: []byte(l.text("client_key")),
			Exec: execPlugin(l.Settings),
		},
	}
	if hasFiles {
		o.CurrentContext = l.text("config_context")
		o.Context = api.Context{AuthInfo: l.text("config_context_auth_info"), Cluster: l.text("config_context_cluster")}
	}
	if cluster := &o.ClusterInfo; cluster.Server != "" && !strings.Contains(cluster.Server, "://") {
		cluster.Server = l.scheme(o) + cluster.Server
	}
	return o
}

// scheme returns the URL scheme that the provider adds to a host that has none.
func (l providerLogin) scheme(o *clientcmd.ConfigOverrides) string {
	usesTLS := len(o.ClusterInfo.CertificateAuthorityData)+len(o.AuthInfo.ClientCertificateData) > 0
	if o.ClusterInfo.InsecureSkipTLSVerify {
		usesTLS = l.provider != Kubernetes
	}
	if usesTLS {
		return "https://"
	}
	return "http://"
}
