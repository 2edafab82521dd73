// Command pulumi-language-fixed is a language host with one built-in program: a role, and a permission that uses
// its name. It serves CLIs that are too old for the YAML host. The role ignores changes to TEST_IGNORE_CHANGES.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

func program(ctx *pulumi.Context) error {
	var role struct {
		pulumi.CustomResourceState
		Name pulumi.StringOutput `pulumi:"name"`
	}
	inputs := pulumi.Map{"note": pulumi.ToSecret("hush")}
	ignored := pulumi.IgnoreChanges(strings.Fields(os.Getenv("TEST_IGNORE_CHANGES")))
	if err := ctx.RegisterResource("aws:iam/role:Role", "role", inputs, &role, ignored); err != nil {
		return err
	}
	var permission struct{ pulumi.CustomResourceState }
	inputs = pulumi.Map{"target": role.Name}
	return ctx.RegisterResource("aws:lambda/permission:Permission", "invoke", inputs, &permission)
}

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
}

func (host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (host) Run(ctx context.Context, request *rpc.RunRequest) (*rpc.RunResponse, error) {
	run, err := pulumi.NewContext(ctx, pulumi.RunInfo{
		Project: request.Project, Stack: request.Stack, DryRun: request.DryRun, MonitorAddr: request.MonitorAddress,
	})
	if err != nil {
		return nil, err
	}
	return &rpc.RunResponse{}, pulumi.RunWithContext(run, program)
}

func main() {
	server, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(server *grpc.Server) error {
		rpc.RegisterLanguageRuntimeServer(server, host{})
		return nil
	}})
	if err == nil {
		fmt.Println(server.Port)
		err = <-server.Done
	}
	if err != nil {
		log.Fatal(err)
	}
}
