// Draws integers, and then makes a key, extracts an identity's preimage and verifies it.
//
//	PKG_CONFIG_PATH=PREFIX/lib/pkgconfig go run . [SEED]
//
// A seed in hex replays the run, as the command's --seed does.
package main

// #cgo pkg-config: offcenter
// #include <stdlib.h>
// #include <offcenter/c/trapdoor.h>
// #include <offcenter/c/reentrant.h>
import "C"

import (
	"fmt"
	"log"
	"os"
	"unsafe"
)

// A goroutine may change threads between two calls, so each call is the _r one, which brings its own message.
func check(status C.offcenter_status, failure *C.offcenter_error) {
	if status != C.OFFCENTER_OK {
		log.Fatal(C.GoString(&failure.message[0]))
	}
}

func main() {
	failure := new(C.offcenter_error)
	var rng *C.offcenter_rng
	if len(os.Args) > 1 {
		seed := C.CString(os.Args[1])
		defer C.free(unsafe.Pointer(seed))
		check(C.offcenter_rng_from_hex_r(&rng, seed, failure), failure)
	} else {
		check(C.offcenter_rng_from_system_r(&rng, failure), failure)
	}
	defer C.offcenter_rng_free(rng)

	algorithm, scheme, identity := C.CString(C.OFFCENTER_LAZY), C.CString("falcon-512"), "alice"
	defer C.free(unsafe.Pointer(algorithm))
	defer C.free(unsafe.Pointer(scheme))

	// Eight integers around 1/4 at σ = 3, in one call, since crossing into C costs more than a draw.
	var sampler *C.offcenter_sampler
	check(C.offcenter_sampler_new_r(&sampler, algorithm, C.offcenter_sigma(C.offcenter_double(3)), nil, failure), failure)
	defer C.offcenter_sampler_free(sampler)
	draws := make([]C.int64_t, 8)
	check(C.offcenter_sample_around_r(sampler, C.offcenter_double(0.25), rng, &draws[0], C.size_t(len(draws)), failure), failure)
	fmt.Println(draws)

	var key, public *C.offcenter_trapdoor_key
	var signer *C.offcenter_trapdoor
	check(C.offcenter_trapdoor_key_generate_r(&key, scheme, rng, failure), failure)
	defer C.offcenter_trapdoor_key_free(key)
	check(C.offcenter_trapdoor_key_public_r(&public, key, failure), failure)
	defer C.offcenter_trapdoor_key_free(public)
	check(C.offcenter_trapdoor_new_r(&signer, key, nil, nil, failure), failure)
	defer C.offcenter_trapdoor_free(signer)

	// The list of messages holds pointers, so cgo wants them in C's memory.
	message, size := C.CString(identity), C.size_t(len(identity))
	defer C.free(unsafe.Pointer(message))
	var preimage *C.offcenter_integers
	check(C.offcenter_integers_new_r(&preimage, failure), failure)
	defer C.offcenter_integers_free(preimage)
	check(C.offcenter_trapdoor_extract_r(signer, nil, &message, &size, 1, preimage, 1, failure), failure)

	var shape C.offcenter_trapdoor_shape
	check(C.offcenter_trapdoor_key_shape_r(public, nil, &shape, failure), failure)
	coefficients := make([]C.int64_t, shape.preimage_size)
	check(C.offcenter_integers_get_r(preimage, &coefficients[0], shape.preimage_size, failure), failure)
	fmt.Println(coefficients)

	// A verifier needs only the public key, and the scheme's bound on the norm.
	var figures C.offcenter_trapdoor_figures
	check(C.offcenter_trapdoor_get_figures_r(signer, nil, &figures, failure), failure)
	maxNorm := C.offcenter_double(1.1 * figures.expected_norm)
	target := make([]C.int64_t, shape.target_size)
	var valid C.int
	check(C.offcenter_trapdoor_key_target_r(public, nil, unsafe.Pointer(message), size, &target[0], shape.target_size, failure), failure)
	check(C.offcenter_trapdoor_key_verify_r(public, nil, &target[0], preimage, maxNorm, &valid, failure), failure)
	fmt.Println("valid:", valid == 1)
}
