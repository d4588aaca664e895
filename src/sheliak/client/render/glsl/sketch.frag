in vec4 v_ink;

out vec4 pixel;

void main() {
    pixel = vec4(v_ink.rgb * v_ink.a, v_ink.a);
}
