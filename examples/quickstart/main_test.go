package main

func Example() {
	main()
	// Output:
	// Zone example.com. (public)
	//
	// Transitions: 3 A
	// - www.example.com. A 'blue'  TTL 60: 192.0.2.1; weight 10  (weighted → simple)
	// - www.example.com. A 'green'  TTL 60: 192.0.2.2; weight 90  (weighted → simple)
	// + www.example.com. A  TTL 60: 192.0.2.2  (weighted → simple)
	//
	// 1 to create, 0 to update, 2 to delete, in 1 batch.
	// 2 values removed.
	// Resolvers may keep old answers for up to 60 seconds, the TTL of www.example.com. A 'blue'.
}
