package azureapi

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"tfrepair/internal/service/httpapi"
)

// details are what Resource Manager says of an account. Either may be empty.
type details struct{ endpoint, key string }

// lookUp makes the same requests to Resource Manager as the engine. OpenTofu does not ask for the endpoint.
func (a account) lookUp(ctx context.Context, withKey bool) (found details, err error) {
	group := a.Text("resource_group_name")
	if group == "" {
		return found, errors.New("none of access_key, sas_token, use_azuread_auth and resource_group_name is set")
	}
	identity, err := a.identity()
	if err != nil {
		return found, err
	}
	subscription, err := a.subscription(ctx, identity)
	if err != nil {
		return found, err
	}
	client := httpapi.Client{HTTP: a.client, Sign: bearer(identity, a.manager)}
	address := a.manager + "/subscriptions/" + url.PathEscape(subscription) + "/resourceGroups/" +
		url.PathEscape(group) + "/providers/Microsoft.Storage/storageAccounts/" + a.name
	const version = "?api-version=2023-01-01"
	if !a.OpenTofu {
		described, err := httpapi.JSON[struct {
			Properties struct{ PrimaryEndpoints struct{ Blob string } }
		}](ctx, client, httpapi.Request{URL: address + version, Needs: "Microsoft.Storage/storageAccounts/read"})
		if err != nil {
			return found, err
		}
		found.endpoint = strings.TrimSuffix(described.Properties.PrimaryEndpoints.Blob, "/")
	}
	if withKey {
		found.key, err = fullKey(ctx, client, address+"/listKeys"+version)
	}
	return found, err
}

func fullKey(ctx context.Context, client httpapi.Client, address string) (string, error) {
	listed, err := httpapi.JSON[struct {
		Keys []struct{ Value, Permissions string }
	}](ctx, client, httpapi.Request{
		Method: http.MethodPost, URL: address, Needs: "Microsoft.Storage/storageAccounts/listKeys/action",
	})
	if err != nil {
		return "", err
	}
	for _, key := range listed.Keys {
		if strings.EqualFold(key.Permissions, "full") && key.Value != "" {
			return key.Value, nil
		}
	}
	return "", errors.New("the storage account has no key")
}

func (a account) subscription(ctx context.Context, identity tokenSource) (string, error) {
	if id := a.Text("subscription_id", "ARM_SUBSCRIPTION_ID"); id != "" {
		return id, nil
	}
	if _, isCLI := identity.(cli); !isCLI {
		return "", errors.New("subscription_id is not set")
	}
	selected, err := az[struct{ ID string }](ctx, a.Settings, "account", "show")
	return selected.ID, err
}
