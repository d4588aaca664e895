#include "clouds.glsl"

in vec3 v_ray;

out vec4 pixel;

void main() {
    vec3 ray = normalize(v_ray);
    vec3 colour = sky_along(ray);
    // Sheliak is a double star.
    vec3 companion = normalize(sun_direction + vec3(0.03, 0.055, -0.02));
    float disc = max(dot(ray, sun_direction) - 0.99955, dot(ray, companion) - 0.99988);
    colour += clamp(disc * 14000.0, 0.0, 1.0);
#ifdef HIGH
    colour += (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255.0;
#endif
    pixel = vec4(colour, 1.0);
}
