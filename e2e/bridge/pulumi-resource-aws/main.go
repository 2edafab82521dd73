// Command pulumi-resource-aws is a provider for tests. Its resources have real type tokens and touch no cloud;
// the autonaming, diffing and state handling are the real Terraform bridge's.
package main

import (
	"encoding/json"
	"log"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pulumischema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

const version = "7.0.0"

func main() {
	terraform := &schema.Provider{
		Schema:       map[string]*schema.Schema{"region": optional(), "token": optional()},
		ResourcesMap: map[string]*schema.Resource{},
	}
	info := tfbridge.ProviderInfo{
		Name: "aws", Version: version, Resources: map[string]*tfbridge.ResourceInfo{},
		Config: map[string]*tfbridge.SchemaInfo{"region": {ForcesProviderReplace: tfbridge.True()}},
	}
	spec := pulumischema.PackageSpec{
		Name: "aws", Version: version, Resources: map[string]pulumischema.ResourceSpec{},
		Provider: resourceSpec(terraform.Schema),
	}
	for _, k := range kinds {
		name, resource := "aws_"+strings.ToLower(k.token[strings.LastIndex(k.token, ":")+1:]), k.resource()
		terraform.ResourcesMap[name] = resource
		info.Resources[name] = &tfbridge.ResourceInfo{Tok: tokens.Type(k.token), Fields: map[string]*tfbridge.SchemaInfo{k.nameField: k.naming}}
		spec.Resources[k.token] = resourceSpec(resource.Schema)
	}
	info.P = shimv2.NewProvider(terraform)
	encoded, err := json.Marshal(spec)
	if err == nil {
		err = tfbridge.Serve("aws", version, info, encoded)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func resourceSpec(fields map[string]*schema.Schema) pulumischema.ResourceSpec {
	properties := map[string]pulumischema.PropertySpec{}
	for name := range fields {
		properties[tfbridge.TerraformToPulumiNameV2(name, nil, nil)] = pulumischema.PropertySpec{TypeSpec: pulumischema.TypeSpec{Type: "string"}}
	}
	return pulumischema.ResourceSpec{ObjectTypeSpec: pulumischema.ObjectTypeSpec{Properties: properties}, InputProperties: properties}
}
