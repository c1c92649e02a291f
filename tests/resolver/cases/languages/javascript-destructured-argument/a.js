const nn = 1;

function a({nn}) { // @argument
    return nn;
    //     ^ def argument!
}
