// Command terraform-provider is an example provider for Terraform and OpenTofu that
// leaves all planning to r53plan. docs/providers.md says how to run it.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
)

// No registry has this address: a dev override loads the provider.
const address = "example.com/r53plan/r53plan"

func main() {
	newProvider := func() provider.Provider { return r53Provider{} }
	if err := providerserver.Serve(context.Background(), newProvider, providerserver.ServeOpts{Address: address}); err != nil {
		log.Fatal(err)
	}
}
