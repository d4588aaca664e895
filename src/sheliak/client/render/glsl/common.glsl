// Shared by every program. Light is linear; the screen's colours are its square root.

uniform vec4 eye;  // Position, and seconds.
uniform vec3 sun_direction;
uniform vec3 sun_light;
uniform vec3 zenith;
uniform vec4 horizon;  // Colour, and fog per metre.

vec3 to_screen(vec3 light) {
    vec3 colour = sqrt(light * inversesqrt(0.82 + light * light));
    // A gentle S-curve, for depth in the shade.
    return mix(colour, colour * colour * (3.0 - 2.0 * colour), 0.22);
}

float fog_at(float metres) {
    float depth = metres * horizon.a;
    return depth / (1.0 + depth);
}

vec3 clear_sky(vec3 ray) {
    float low = 1.0 - clamp(ray.z, 0.0, 1.0);
    float haze = low * low;
    return mix(zenith, horizon.rgb, haze * mix(0.55, 1.0, haze * haze * haze));
}
