"""Gamepads that enter where Panda3D's own do: as devices that its device manager lists."""

from types import SimpleNamespace

from panda3d.core import GamepadButton, InputDevice


class FakePad:
    def __init__(self):
        self.down, self.axes, self._events = [], {}, []

    def tap(self, name):
        """A press too short for any poll to see it down."""
        self._events.append(
            SimpleNamespace(button=getattr(GamepadButton, name)(), type=0, T_down=0)
        )

    def tilt(self, **axes):
        self.axes |= {getattr(InputDevice.Axis, name): value for name, value in axes.items()}

    def poll(self):
        pass

    def has_button_event(self):
        return bool(self._events)

    def get_button_events(self):
        events, self._events = self._events, []
        return SimpleNamespace(events=events)

    def find_button(self, button):
        return SimpleNamespace(pressed=button in self.down)

    def find_axis(self, axis):
        return SimpleNamespace(known=True, value=self.axes.get(axis, 0.0))


class FakeDevices(list):
    """Takes the place of `base.devices`. Append a pad to plug it in."""

    def get_devices(self, kind):
        return list(self) if kind == InputDevice.DeviceClass.gamepad else []

    def update(self):
        pass
