package kubeapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"

	"tfrepair/internal/refusal"
	"tfrepair/internal/service/httpapi"
)

// ErrPlugin means that the login's exec plugin gave no credential.
const ErrPlugin refusal.Reason = "the exec plugin failed"

// A plugin is a program that prints a credential. client-go can run a plugin too, but it would use tfrepair's
// directory, and would print the plugin's errors to the terminal.
type plugin struct {
	config   api.ExecConfig
	settings httpapi.Settings
	request  []byte

	mu     sync.Mutex
	issued []credential // the last is in use
}

type credential struct {
	Token, ClientCertificateData, ClientKeyData string
	ExpirationTimestamp                         time.Time
}

// takePlugin runs the config's plugin in place of client-go. As in client-go, any other credential takes precedence.
func takePlugin(ctx context.Context, config *rest.Config, s httpapi.Settings) (*plugin, error) {
	declared := config.ExecProvider
	config.ExecProvider = nil
	hasOther := config.BearerToken+config.BearerTokenFile+config.Username+config.CertFile != "" ||
		len(config.CertData) > 0
	if declared == nil || hasOther {
		return nil, nil
	}
	spec := map[string]any{"interactive": false}
	if declared.ProvideClusterInfo {
		cluster, err := rest.ConfigToExecCluster(&rest.Config{
			Host: config.Host, TLSClientConfig: config.TLSClientConfig, ExecProvider: declared,
		})
		if err != nil {
			return nil, err
		}
		spec["cluster"] = map[string]any{
			"server": cluster.Server, "tls-server-name": cluster.TLSServerName, "config": cluster.Config,
			"insecure-skip-tls-verify":   cluster.InsecureSkipTLSVerify,
			"certificate-authority-data": cluster.CertificateAuthorityData,
		}
	}
	request, err := json.Marshal(map[string]any{
		"apiVersion": declared.APIVersion, "kind": "ExecCredential", "spec": spec,
	})
	if err != nil {
		return nil, err
	}
	p := &plugin{config: *declared, settings: s, request: request}
	first, err := p.credential(ctx)
	if first.ClientKeyData != "" {
		config.CertData, config.KeyData = []byte(first.ClientCertificateData), []byte(first.ClientKeyData)
	}
	return p, err
}

func (p *plugin) sign(request *http.Request) error {
	current, err := p.credential(request.Context())
	if current.Token != "" {
		request.Header.Set("Authorization", "Bearer "+current.Token)
	}
	return err
}

// credential runs the program on the first call, and again when its last answer has expired.
func (p *plugin) credential(ctx context.Context) (credential, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.issued) > 0 {
		last := p.issued[len(p.issued)-1]
		if last.ExpirationTimestamp.IsZero() || time.Now().Before(last.ExpirationTimestamp) {
			return last, nil
		}
	}
	fresh, err := p.run(ctx)
	if err != nil {
		return credential{}, ErrPlugin.About(p.config.Command, "the exec plugin %s failed: %w", p.config.Command, err)
	}
	p.issued = append(p.issued, fresh)
	return fresh, nil
}

func (p *plugin) run(ctx context.Context) (credential, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.program(), p.config.Args...)
	cmd.Dir, cmd.WaitDelay = p.settings.Dir, time.Second
	cmd.Env = append(slices.Clone(p.settings.Environ), "KUBERNETES_EXEC_INFO="+string(p.request))
	for _, variable := range p.config.Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if said := strings.TrimSpace(stderr.String()); err != nil && said != "" {
		return credential{}, fmt.Errorf("%w: %s", err, said[strings.LastIndex(said, "\n")+1:])
	} else if err != nil {
		return credential{}, err
	}
	var answer struct{ Status credential }
	// The parser's error is left out, since it could quote a token.
	if json.Unmarshal(out, &answer) != nil || answer.Status.Token+answer.Status.ClientKeyData == "" {
		return credential{}, fmt.Errorf("its output (%d bytes) contains no credential", len(out))
	}
	return answer.Status, nil
}

// program looks for the command as the engine would: from the root, and on the root's PATH.
func (p *plugin) program() string {
	command := p.config.Command
	if filepath.Base(command) != command {
		return p.settings.Path(command)
	}
	for _, dir := range filepath.SplitList(p.settings.Getenv("PATH")) {
		if found, err := exec.LookPath(filepath.Join(dir, command)); err == nil && filepath.IsAbs(dir) {
			return found
		}
	}
	return command
}

func (p *plugin) tokens() (tokens []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.issued {
		tokens = append(tokens, c.Token)
	}
	return tokens
}
