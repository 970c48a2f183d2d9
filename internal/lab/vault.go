package lab

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/vault/api"

	"tfrepair/internal/lab/tools"
)

// RootToken is the root token of every Vault.
const RootToken = "lab-root-token"

// Vault is a real Vault server in development mode: in memory, unsealed, with
// KV version 2 at secret/. As an [Option] it sets VAULT_ADDR and VAULT_TOKEN.
type Vault struct {
	Addr    string
	CACert  string      // a file, with [VaultTLS]
	Plugins string      // a directory, with [VaultPlugins]
	Client  *api.Client // uses the root token

	t      T
	server *server
}

// VaultOption changes how a Vault is started.
type VaultOption int

// The options of [StartVault].
const (
	VaultTLS     VaultOption = iota // serve HTTPS, under a private CA
	Vault2                          // run [tools.Vault2]
	VaultPlugins                    // have a plugin directory
)

// Data is the body of a request to Vault, or the data in its answer.
type Data = map[string]any

// StartVault starts a Vault for this test alone.
func StartVault(t T, options ...VaultOption) *Vault {
	t.Helper()
	tool := tools.Vault
	if slices.Contains(options, Vault2) {
		tool = tools.Vault2
	}
	program, home, elsewhere := Tool(t, tool), tempDir(t), deadEnd(t).URL
	v := &Vault{t: t}
	scheme, args := "http://", []string{
		"server", "-dev", "-dev-no-store-token", "-dev-root-token-id=" + RootToken, "-log-level=warn",
	}
	if slices.Contains(options, VaultTLS) {
		scheme, args = "https://", append(args, "-dev-tls", "-dev-tls-cert-dir="+home)
		v.CACert = filepath.Join(home, "vault-ca.pem")
	}
	if slices.Contains(options, VaultPlugins) {
		v.Plugins = tempDir(t)
		args = append(args, "-dev-plugin-dir="+v.Plugins)
	}
	v.server = startServer(t, "Development mode should NOT be used", os.Kill, func(port int) *exec.Cmd {
		cmd := exec.Command(program, append(args, "-dev-listen-address="+loopback(port))...)
		cmd.Env = []string{
			"HOME=" + home, "TMPDIR=" + home, "GOGC=400",
			// The cloud secrets engines and auth methods have default addresses.
			"AWS_EC2_METADATA_DISABLED=true", "HTTP_PROXY=" + elsewhere, "HTTPS_PROXY=" + elsewhere,
			// Without a bus address, Vault's keyring library may start a D-Bus daemon that outlives it.
			"DBUS_SESSION_BUS_ADDRESS=unix:path=" + os.DevNull,
		}
		return cmd
	})
	v.Addr = scheme + loopback(v.server.port)

	config := api.DefaultConfig()
	config.Address, config.AgentAddress, config.Timeout = v.Addr, "", patience
	check(t, config.ConfigureTLS(&api.TLSConfig{CACert: v.CACert}))
	client, err := api.NewClient(config)
	check(t, err)
	client.SetToken(RootToken)
	client.ClearNamespace()
	v.Client = client
	return v
}

func (v *Vault) apply(s *Stack) {
	s.Setenv("VAULT_ADDR", v.Addr)
	s.Setenv("VAULT_TOKEN", RootToken)
	s.Setenv("TF_VAR_jwks_url", v.JWKS())
	if v.CACert != "" {
		s.Setenv("VAULT_CACERT", v.CACert)
	}
}

// For returns a view of the same server that reports to a subtest.
func (v *Vault) For(t T) *Vault {
	view := *v
	view.t = t
	return &view
}

// Proxy starts a proxy to the server. Pass it to a stack instead of the server. The Vault's helper methods bypass the
// proxy, so they are not counted and get no injected faults.
func (v *Vault) Proxy() *Proxy {
	v.t.Helper()
	p := startProxy(v.t, v.Addr, v.Client.CloneConfig().HttpClient.Transport)
	p.wire = func(s *Stack) {
		v.apply(s)
		s.Setenv("VAULT_ADDR", p.URL)
	}
	return p
}

// JWKS is a working key set for a JWT auth method: the one that this server publishes.
func (v *Vault) JWKS() string { return v.Addr + "/v1/identity/oidc/.well-known/keys" }

// BadJWKS is a key set that Vault refuses to configure.
func (v *Vault) BadJWKS() string { return v.Addr + "/v1/no-such/jwks" }

// Read returns the data at a path, or nil if there is none.
func (v *Vault) Read(path string) Data {
	v.t.Helper()
	return v.data(v.Client.Logical().ReadWithContext(v.t.Context(), path))
}

// Write writes to a path and returns the answer's data, if any.
func (v *Vault) Write(path string, data Data) Data {
	v.t.Helper()
	var secret *api.Secret
	var err error
	// A new KV version 2 mount refuses requests for a moment.
	Eventually(v.t, path+" to accept writes", func() bool {
		secret, err = v.Client.Logical().WriteWithContext(v.t.Context(), path, data)
		return err == nil || !strings.Contains(err.Error(), "Upgrading from non-versioned")
	})
	return v.data(secret, err)
}

// Delete deletes a path.
func (v *Vault) Delete(path string) {
	v.t.Helper()
	v.data(v.Client.Logical().DeleteWithContext(v.t.Context(), path))
}

// List returns the keys below a path.
func (v *Vault) List(path string) []string {
	v.t.Helper()
	listed, _ := v.data(v.Client.Logical().ListWithContext(v.t.Context(), path))["keys"].([]any)
	var keys []string
	for _, key := range listed {
		keys = append(keys, fmt.Sprint(key))
	}
	return keys
}

func (v *Vault) data(secret *api.Secret, err error) Data {
	v.t.Helper()
	check(v.t, err)
	if secret == nil {
		return nil
	}
	return secret.Data
}

// Mount enables a secrets engine or, if the path starts with "auth/", an auth
// method. It returns the accessor.
func (v *Vault) Mount(path, kind string) string {
	v.t.Helper()
	v.Write(mountEndpoint(path), Data{"type": kind})
	return v.Accessor(path)
}

// Unmount disables what is mounted at the path.
func (v *Vault) Unmount(path string) {
	v.t.Helper()
	v.Delete(mountEndpoint(path))
}

func mountEndpoint(path string) string {
	if strings.HasPrefix(path, "auth/") {
		return "sys/" + path
	}
	return "sys/mounts/" + path
}

// Remount moves a mount and waits until the move is complete.
func (v *Vault) Remount(from, to string) {
	v.t.Helper()
	v.Write("sys/remount", Data{"from": from, "to": to})
	Eventually(v.t, "the move to "+to, func() bool { return v.Accessor(to) != "" })
}

// Mounts returns the accessor of every mount by its path, which starts with
// "auth/" for an auth method and has no final slash.
func (v *Vault) Mounts() map[string]string {
	v.t.Helper()
	accessors := map[string]string{}
	for prefix, table := range map[string]string{"": "sys/mounts", "auth/": "sys/auth"} {
		for path, entry := range v.Read(table) {
			mount, _ := entry.(Data)
			accessors[prefix+strings.TrimSuffix(path, "/")] = fmt.Sprint(mount["accessor"])
		}
	}
	return accessors
}

// Accessor returns the accessor of the mount at exactly this path, or "".
func (v *Vault) Accessor(path string) string {
	v.t.Helper()
	return v.Mounts()[path]
}

// Token returns a new token whose only policy, apart from the default one, is this HCL.
func (v *Vault) Token(policy string) string {
	v.t.Helper()
	name := "lab-" + digest([]byte(policy))
	v.Write("sys/policies/acl/"+name, Data{"policy": policy})
	secret, err := v.Client.Auth().Token().CreateWithContext(v.t.Context(),
		&api.TokenCreateRequest{Policies: []string{name}})
	check(v.t, err)
	return secret.Auth.ClientToken
}

// Seal seals the server.
func (v *Vault) Seal() {
	v.t.Helper()
	v.Write("sys/seal", nil)
}

var unsealKey = regexp.MustCompile(`Unseal Key: (\S+)`)

// Unseal undoes Seal.
func (v *Vault) Unseal() {
	v.t.Helper()
	_, err := v.Client.Sys().UnsealWithContext(v.t.Context(), unsealKey.FindStringSubmatch(v.server.output())[1])
	check(v.t, err)
}

// Stop ends the server before the test does, so that connections are refused.
func (v *Vault) Stop() { v.server.stop() }
