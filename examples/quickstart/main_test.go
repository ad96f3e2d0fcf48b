package main

func Example() {
	main()
	// Output:
	// + www.example.com. A  (weighted → simple)
	//     TTL: 60
	//     192.0.2.2
	// - www.example.com. A 'blue'  (weighted → simple)
	//     routing: weight 10
	//     TTL: 60
	//     192.0.2.1
	// - www.example.com. A 'green'  (weighted → simple)
	//     routing: weight 90
	//     TTL: 60
	//     192.0.2.2
	//
	// 1 to create, 0 to update, 2 to delete, in 1 batch.
}
