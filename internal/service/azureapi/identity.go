package azureapi

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azcloud "github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
)

// An application is what the settings say of a service principal. Any part may be empty.
type application struct{ tenant, id, secret, assertion string }

func (a account) application() (app application, err error) {
	var errs [3]error
	app.tenant = a.Text("tenant_id", "ARM_TENANT_ID")
	app.id, errs[0] = a.textOrFile("client_id", "ARM_CLIENT_ID")
	app.secret, errs[1] = a.textOrFile("client_secret", "ARM_CLIENT_SECRET")
	app.assertion, errs[2] = a.textOrFile("oidc_token", "ARM_OIDC_TOKEN")
	if a.onAKS() {
		app.tenant = cmp.Or(app.tenant, a.Getenv("AZURE_TENANT_ID"))
		app.id = cmp.Or(app.id, a.Getenv("AZURE_CLIENT_ID"))
	}
	file := a.Getenv("AZURE_FEDERATED_TOKEN_FILE")
	if file != "" && app.assertion == "" && (a.onAKS() || a.OpenTofu && a.usesOIDC()) {
		app.assertion, err = a.readText(file)
	}
	return app, errors.Join(append(errs[:], err)...)
}

func (a account) onAKS() bool {
	return a.Flag("use_aks_workload_identity", "ARM_USE_AKS_WORKLOAD_IDENTITY", false)
}

func (a account) usesOIDC() bool { return a.Flag("use_oidc", "ARM_USE_OIDC", false) }

// textOrFile reads a setting that can also be given as a file, in NAME_file_path. As in the engine, the two
// values must agree.
func (a account) textOrFile(name, variable string) (string, error) {
	text, file := strings.TrimSpace(a.Text(name, variable)), a.Text(name+"_file_path", variable+"_FILE_PATH")
	if file == "" {
		return text, nil
	}
	stored, err := a.readText(file)
	if err == nil && text != "" && text != stored {
		err = fmt.Errorf("%s and %[1]s_file_path differ", name)
	}
	return stored, err
}

func (a account) readText(file string) (string, error) {
	content, err := os.ReadFile(a.Path(file))
	return strings.TrimSpace(string(content)), err
}

// identity returns the first way to log in whose settings are complete, in the
// engine's order. If that way then fails, the next is not tried.
func (a account) identity() (tokenSource, error) {
	app, err := a.application()
	if err != nil {
		return nil, err
	}
	managed := a.Flag("use_msi", "ARM_USE_MSI", false)
	if a.OpenTofu && managed && a.onAKS() {
		return nil, errors.New("both use_msi and use_aks_workload_identity are set")
	}
	options := azcore.ClientOptions{
		Cloud: azcloud.Configuration{ActiveDirectoryAuthorityHost: a.authority}, Transport: a.client,
	}
	if app.tenant != "" && app.id != "" {
		if credential, err := a.principal(app, options); credential != nil || err != nil {
			return fromSDK{credential}, err
		}
	}
	switch {
	case managed && a.OpenTofu:
		return a.managedBySDK(app.id, options)
	case managed:
		return managedIdentity{a.Settings, app.id}, nil
	case a.Flag("use_cli", "ARM_USE_CLI", true):
		return cli{a.Settings, app.tenant}, nil
	}
	return nil, errors.New("the backend's settings do not include a complete set of credentials")
}

// principal returns nil if the settings hold nothing that proves the application's identity.
func (a account) principal(app application, options azcore.ClientOptions) (azcore.TokenCredential, error) {
	archive, err := a.certificate()
	switch {
	case err != nil:
		return nil, err
	case archive != nil:
		password := a.Text("client_certificate_password", "ARM_CLIENT_CERTIFICATE_PASSWORD")
		chain, key, err := azidentity.ParseCertificates(archive, []byte(password))
		if err != nil {
			return nil, fmt.Errorf("reading the client certificate: %w", err)
		}
		return azidentity.NewClientCertificateCredential(app.tenant, app.id, chain, key,
			&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	case app.secret != "":
		return azidentity.NewClientSecretCredential(app.tenant, app.id, app.secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	case !a.usesOIDC() && !a.onAKS():
		return nil, nil
	}
	assertion := a.pipelineAssertion()
	if app.assertion != "" {
		assertion = func(context.Context) (string, error) { return app.assertion, nil }
	}
	if assertion == nil {
		return nil, nil
	}
	return azidentity.NewClientAssertionCredential(app.tenant, app.id, assertion,
		&azidentity.ClientAssertionCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
}

func (a account) certificate() ([]byte, error) {
	if encoded := a.Text("client_certificate", "ARM_CLIENT_CERTIFICATE"); encoded != "" {
		return base64.StdEncoding.DecodeString(encoded)
	}
	if file := a.Text("client_certificate_path", "ARM_CLIENT_CERTIFICATE_PATH"); file != "" {
		return os.ReadFile(a.Path(file))
	}
	return nil, nil
}

// managedBySDK is OpenTofu's managed identity, whose endpoint the SDK finds in the environment.
func (a account) managedBySDK(clientID string, options azcore.ClientOptions) (tokenSource, error) {
	if err := a.RequireOwn("IDENTITY_ENDPOINT", "IDENTITY_HEADER", "MSI_ENDPOINT"); err != nil {
		return nil, err
	}
	managed := azidentity.ManagedIdentityCredentialOptions{ClientOptions: options}
	if clientID != "" {
		managed.ID = azidentity.ClientID(clientID)
	}
	credential, err := azidentity.NewManagedIdentityCredential(&managed)
	return fromSDK{credential}, err
}
