uniform sampler2D picture;

in vec2 v_place;

out vec4 pixel;

void main() {
    pixel = texture(picture, v_place);
}
