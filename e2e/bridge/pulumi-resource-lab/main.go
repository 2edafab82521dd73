// Command pulumi-resource-lab provides what a YAML program cannot declare by itself. Group is an empty component.
// Later is one that declares the bucket NAME-bucket inside an apply, on its input after.
package main

import (
	"log"

	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumiprovider "github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
)

const schema = `{"name": "lab", "version": "1.0.0", "resources": {
	"lab:index:Group": {"isComponent": true},
	"lab:index:Later": {"isComponent": true, "inputProperties": {"after": {"type": "string"}}}
}}`

func construct(
	ctx *pulumi.Context, typ, name string, inputs pulumiprovider.ConstructInputs, options pulumi.ResourceOption,
) (*pulumiprovider.ConstructResult, error) {
	var group struct{ pulumi.ResourceState }
	if err := ctx.RegisterComponentResource(typ, name, &group, options); err != nil {
		return nil, err
	}
	given, err := inputs.Map()
	if err != nil {
		return nil, err
	}
	if after := given["after"]; after != nil {
		pulumi.All(after).ApplyT(func([]any) (bool, error) {
			var bucket struct{ pulumi.CustomResourceState }
			parent := pulumi.Parent(&group)
			return true, ctx.RegisterResource("aws:s3/bucket:Bucket", name+"-bucket", nil, &bucket, parent)
		})
	}
	return &pulumiprovider.ConstructResult{URN: group.URN()}, nil
}

func main() {
	if err := provider.ComponentMain("lab", "1.0.0", []byte(schema), construct); err != nil {
		log.Fatal(err)
	}
}
