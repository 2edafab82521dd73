// Command pulumi-resource-strict is a provider that asks to be replaced for any change of its settings, even of its
// version, as some providers do that are not bridged. Its one type, strict:index:Note, has no object.
package main

import (
	"context"
	"crypto/rand"
	"log"

	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

const schema = `{"name": "strict", "resources": {"strict:index:Note": {}}}`

type server struct {
	rpc.UnimplementedResourceProviderServer
}

func (server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{}, nil
}

func (server) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

func (server) DiffConfig(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	old := request.GetOldInputs().GetFields()
	for key, value := range request.GetNews().GetFields() {
		if value.GetStringValue() != old[key].GetStringValue() {
			response.Changes, response.Replaces = rpc.DiffResponse_DIFF_SOME, append(response.Replaces, key)
		}
	}
	return response, nil
}

func (server) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{}, nil
}

func (server) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.GetNews()}, nil
}

func (server) Diff(context.Context, *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
}

func (server) Create(context.Context, *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	return &rpc.CreateResponse{Id: rand.Text()}, nil
}

func (server) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	return &rpc.ReadResponse{Id: request.GetId(), Properties: request.GetProperties()}, nil
}

func main() {
	serve := func(*provider.HostClient) (rpc.ResourceProviderServer, error) { return server{}, nil }
	if err := provider.Main("strict", serve); err != nil {
		log.Fatal(err)
	}
}
