package zonetags_test

import (
	"fmt"

	"github.com/r53plan/r53plan/changeset/zonetags"
)

func ExampleDiff() {
	current := map[string]string{"team": "web", "owner": "ana", "aws:cloudformation:stack-name": "dns"}
	defaults := map[string]string{"env": "prod", "team": "platform"}
	own := map[string]string{"team": "edge"}

	requests, err := zonetags.Diff(current, zonetags.Merge(defaults, own))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, r := range requests {
		fmt.Println("remove", r.Remove)
		for _, tag := range r.Add {
			fmt.Printf("add %s=%s\n", *tag.Key, *tag.Value)
		}
	}
	// Output:
	// remove [owner]
	// add env=prod
	// add team=edge
}

func ExampleMergeDrafts() {
	defaults := zonetags.Draft{Known: map[string]string{"env": "prod", "vpc": "none"}}

	fmt.Printf("%+v\n", zonetags.MergeDrafts(defaults, zonetags.Draft{UnknownValues: []string{"vpc"}}))
	fmt.Printf("%+v\n", zonetags.MergeDrafts(defaults, zonetags.Draft{Unknown: true}))
	// Output:
	// {Known:map[env:prod] UnknownValues:[vpc] Unknown:false}
	// {Known:map[] UnknownValues:[] Unknown:true}
}

func ExampleOwn() {
	current := map[string]string{"env": "prod", "team": "web", "added": "in the console"}
	defaults := map[string]string{"env": "prod", "team": "web"}
	configured := map[string]string{"team": "web"}

	fmt.Println(zonetags.Own(current, defaults, configured))
	// Output: map[added:in the console team:web]
}

func ExamplePatch() {
	current := map[string]string{"owner": "ops", "app": "old", "stale": "x"}
	requests, _ := zonetags.Patch(current, map[string]string{"app": "new"}, []string{"stale"})
	fmt.Println(len(requests), *requests[0].Add[0].Key, requests[0].Remove)
	// Output: 1 app [stale]
}
