// Command pulumi-resource-lab provides an empty component, which a YAML program cannot declare by itself.
package main

import (
	"log"

	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumiprovider "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
)

const schema = `{"name": "lab", "version": "1.0.0", "resources": {"lab:index:Group": {"isComponent": true}}}`

func construct(
	ctx *pulumi.Context, typ, name string, _ pulumiprovider.ConstructInputs, options pulumi.ResourceOption,
) (*pulumiprovider.ConstructResult, error) {
	var group struct{ pulumi.ResourceState }
	if err := ctx.RegisterComponentResource(typ, name, &group, options); err != nil {
		return nil, err
	}
	return &pulumiprovider.ConstructResult{URN: group.URN()}, nil
}

func main() {
	if err := provider.ComponentMain("lab", "1.0.0", []byte(schema), construct); err != nil {
		log.Fatal(err)
	}
}
