package kubeapi

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/httpapi"
)

// backendConfig builds the backend's login. Unlike kubectl, the backend reads
// neither KUBECONFIG nor ~/.kube/config unless a setting names the file.
func backendConfig(s httpapi.Settings) (*rest.Config, error) {
	config, err := startingConfig(s)
	if err != nil {
		return nil, err
	}
	config.Host = cmp.Or(s.Text("host", "KUBE_HOST"), config.Host)
	config.Username = cmp.Or(s.Text("username", "KUBE_USER"), config.Username)
	config.Password = cmp.Or(s.Text("password", "KUBE_PASSWORD"), config.Password)
	config.BearerToken = cmp.Or(s.Text("token", "KUBE_TOKEN"), config.BearerToken)
	config.Insecure = s.Flag("insecure", "KUBE_INSECURE", false)
	for data, setting := range map[*[]byte]string{
		&config.CAData:   s.Text("cluster_ca_certificate", "KUBE_CLUSTER_CA_CERT_DATA"),
		&config.CertData: s.Text("client_certificate", "KUBE_CLIENT_CERT_DATA"),
		&config.KeyData:  s.Text("client_key", "KUBE_CLIENT_KEY_DATA"),
	} {
		if setting != "" {
			*data = []byte(setting)
		}
	}
	return config, nil
}

func startingConfig(s httpapi.Settings) (*rest.Config, error) {
	// The library falls back on the pod's service account if these variables are set.
	if err := s.RequireOwn("KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"); err != nil {
		return nil, err
	}
	if s.Flag("in_cluster_config", "KUBE_IN_CLUSTER_CONFIG", false) {
		return rest.InClusterConfig()
	}
	rules := &clientcmd.ClientConfigLoadingRules{Precedence: lists.Map(configFiles(s), s.Path)}
	if len(rules.Precedence) == 1 {
		rules.ExplicitPath = rules.Precedence[0]
	}
	overrides := &clientcmd.ConfigOverrides{
		CurrentContext: s.Text("config_context", "KUBE_CTX"),
		Context: api.Context{
			AuthInfo: s.Text("config_context_auth_info", "KUBE_CTX_AUTH_INFO"),
			Cluster:  s.Text("config_context_cluster", "KUBE_CTX_CLUSTER"),
		},
		AuthInfo:        api.AuthInfo{Exec: execPlugin(s)},
		ClusterDefaults: api.Cluster{ProxyURL: s.Text("proxy_url", "KUBE_PROXY_URL")},
	}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if errors.Is(err, fs.ErrNotExist) || clientcmd.IsEmptyConfig(err) {
		return &rest.Config{}, nil // the other settings may be enough
	}
	return config, err
}

func configFiles(s httpapi.Settings) []string {
	if file := s.Text("config_path", "KUBE_CONFIG_PATH"); file != "" {
		return []string{file}
	}
	if files := s.Block.Get("config_paths").Texts(); len(files) > 0 {
		return files
	}
	return filepath.SplitList(s.Getenv("KUBE_CONFIG_PATHS"))
}

func execPlugin(s httpapi.Settings) *api.ExecConfig {
	block := s.Block.Get("exec").SingleBlock()
	if block.Get("command").Text() == "" {
		return nil
	}
	return &api.ExecConfig{
		APIVersion: block.Get("api_version").Text(), Command: block.Get("command").Text(),
		Args: block.Get("args").Texts(), InteractiveMode: api.NeverExecInteractiveMode,
		Env: lists.Map(block.Get("env").Keys(), func(name string) api.ExecEnvVar {
			return api.ExecEnvVar{Name: name, Value: block.Get("env", name).Text()}
		}),
	}
}
